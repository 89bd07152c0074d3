"""When no request is better than a poor one: the budget is spent as surely by a link that merely happens to be free."""

from math import inf
from statistics import fmean

from topiccrawl.frontier.host import Host
from topiccrawl.frontier.queue import Queue

# A link waits for its host's requests in flight if it has less than this share of their priority...
BESIDE_FLIGHT = 0.85
# ...in a crawl of at most this many requests. A larger one comes to most such links anyway, so that there a link waits
# only when its host is busy.
SMALL_BUDGET = 1000
# Another host's link waits for a resting host if it has less than this share of the priority of its 10 best links,
# on average.
BESIDE_LEADER, BACKLOG = 0.2, 10
# A host that has given no relevant page needs this share. Its priority is a guess, and hundreds like it would be
# fetched before the first could correct that.
UNPROVEN_BESIDE_LEADER = 0.6
PROMPT = 1.0  # seconds past its next turn, after which a host that has not answered is slow
POOR_SHARE = 0.2  # of the requests may go to such links all the same, which is how new hosts are found


class Patience:
    """No host ever waits for a slow or failing one, and nothing waits in a crawl with no budget."""

    def __init__(self, delay: float, max_pages: int, queue: Queue) -> None:
        self._delay, self._max_pages, self._queue = delay, max_pages, queue
        self._leader: Host | None = None
        self._credit = 0.0
        self._far_level, self._far_links, self._workers = 0.0, 0, 1

    def expects_better(self, host: Host, budget: float) -> bool:
        """The pages on their way from this host are likely to reveal better links than it has."""
        assert host.rank
        is_choosy = self._max_pages <= SMALL_BUDGET or len(host.flying) >= host.concurrency
        best = min(max(host.flying.values(), default=-inf), 1)
        return is_choosy and budget < inf and -host.rank[0] < BESIDE_FLIGHT * best

    def waits_for_leader(self, host: Host, now: float, budget: float) -> bool:
        """Keeps a thousand poor hosts from spending the budget in the second that one good host rests."""
        assert host.rank
        lead = self._prospects(self._leader, now)
        may_lead = host is not self._leader and -host.rank[0] * BACKLOG > sum(lead)
        if may_lead and sum(self._prospects(host, now)) > sum(lead):
            self._leader = host
        share = BESIDE_LEADER if host.has_paid else UNPROVEN_BESIDE_LEADER
        bar = share * max(self._far_level, 0.0 if host is self._leader else fmean(lead))
        is_poor = budget < len(self._queue.links) + self._far_links and max(-host.rank[0], 0) < bar
        if is_poor and self._credit < 1:
            return True
        self._credit -= is_poor
        self._earn(1)
        return False

    def level(self, now: float) -> float:
        """The priority that the leading host can keep up for a while."""
        return fmean(self._prospects(self._leader, now))

    def hear(self, level: float, links: int, requests: int, workers: int) -> None:
        """Of the other workers of a shared crawl, whose leaders are waited for in the same way."""
        self._far_level, self._far_links, self._workers = level, links, workers
        self._earn(max(requests, 0))

    def _earn(self, requests: int) -> None:
        self._credit = min(self._credit + requests * POOR_SHARE / self._workers, BACKLOG)

    def _prospects(self, host: Host | None, now: float) -> list[float]:
        """The priorities of its best links, waiting or in flight. A boosted one counts as 1."""
        if not host or not self._is_prompt(host, now):
            return [0.0]
        priorities = sorted([*self._queue.best_priorities(host.name, BACKLOG), *host.flying.values()])
        return [min(priority, 1) for priority in priorities[-BACKLOG:]] or [0.0]

    def _is_prompt(self, host: Host, now: float) -> bool:
        """It rests only for the usual delay, and answers soon."""
        is_slow = host.latency > self._delay + PROMPT or (host.flying and now > host.next_at + PROMPT)
        return not is_slow and not host.failures and host.next_at <= now + self._delay
