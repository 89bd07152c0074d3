"""When no request is better than a poor one: the budget is spent as surely by a link that merely happens to be free."""

from math import inf

from topiccrawl.frontier.host import Host
from topiccrawl.frontier.queue import Queue

# A link waits for its host's requests in flight if it has less than this share of their priority...
BESIDE_FLIGHT = 0.85
# ...in a crawl of at most this many requests. A larger one comes to most such links anyway, so that there a link waits
# only when its host is busy.
SMALL_BUDGET = 1000
# Another host's link waits for a resting host if it has less than this share of the priority of its 10 best links.
BESIDE_LEADER, BACKLOG = 0.2, 10
POOR_SHARE = 0.2  # of the requests may go to such links all the same, which is how new hosts are found


class Patience:
    """No host ever waits for a slow or failing one, and nothing waits in a crawl with no budget."""

    def __init__(self, delay: float, max_pages: int, queue: Queue) -> None:
        self._delay, self._max_pages, self._queue = delay, max_pages, queue
        self._leader: Host | None = None
        self._credit = 0.0
        self._far_level, self._far_links = 0.0, 0

    def expects_better(self, host: Host, budget: float) -> bool:
        """The pages on their way from this host are likely to reveal better links than it has."""
        assert host.rank
        is_choosy = self._max_pages <= SMALL_BUDGET or len(host.flying) >= host.concurrency
        best = min(max(host.flying.values(), default=-inf), 1)
        return is_choosy and budget < inf and -host.rank[0] < BESIDE_FLIGHT * best

    def waits_for_leader(self, host: Host, now: float, budget: float) -> bool:
        """Keeps a thousand poor hosts from spending the budget in the second that one good host rests."""
        assert host.rank
        leader = self._leader
        if not leader or not leader.rank or host.rank < leader.rank or not self._is_prompt(leader, now):
            leader = self._leader = host
        is_poor = budget < len(self._queue.links) + self._far_links and -host.rank[0] < BESIDE_LEADER * max(
            self._far_level, 0.0 if leader is host else self.level(now)
        )
        if is_poor and self._credit < 1:
            return True
        if is_poor:
            self._credit -= 1
        else:
            self._earn(1)
        return False

    def level(self, now: float) -> float:
        """The priority that the leading host can keep up for a while."""
        leader = self._leader
        if not leader or not leader.rank or not self._is_prompt(leader, now):
            return 0.0
        return min(self._queue.nth_priority(leader.name, BACKLOG), 1)

    def hear(self, level: float, links: int, requests: int) -> None:
        """Of the other workers of a shared crawl, whose leaders are waited for in the same way."""
        self._far_level, self._far_links = level, links
        self._earn(max(requests, 0))

    def _earn(self, requests: int) -> None:
        self._credit = min(self._credit + requests * POOR_SHARE / (1 - POOR_SHARE), BACKLOG)

    def _is_prompt(self, host: Host, now: float) -> bool:
        """It rests only for the usual delay, and answers within that."""
        return len(host.flying) <= 1 and not host.failures and host.next_at <= now + self._delay
