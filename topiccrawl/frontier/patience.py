"""Keeps a thousand poor hosts from spending the budget in the seconds that one good host rests."""

from topiccrawl.frontier.hosts import Host
from topiccrawl.frontier.queue import Queue

BACKLOG = 10  # good links that a host must have to be waited for
POOR_SHARE = 0.2  # of the requests may still go to poor links, which is how new hosts are found


class Patience:
    """Holds nothing back for a slow or failing host, nor while the budget covers every waiting link."""

    def __init__(self, ratio: float, delay: float, queue: Queue) -> None:
        self._ratio, self._delay, self._queue = ratio, delay, queue
        self._leader: Host | None = None
        self._credit = 0.0

    def allows(self, host: Host, now: float, budget: float) -> bool:
        """Whether the best link of `host`, the best that is free, is worth a request now."""
        assert host.rank
        leader = self._leader
        if not leader or not leader.rank or host.rank < leader.rank or not self._is_prompt(leader, now):
            leader = self._leader = host
        is_poor = (
            leader is not host
            and budget < len(self._queue.links)
            and -host.rank[0] < self._ratio * min(self._queue.nth_priority(leader.name, BACKLOG), 1)
        )
        if is_poor and self._credit < 1:
            return False
        self._credit = self._credit - 1 if is_poor else min(self._credit + POOR_SHARE / (1 - POOR_SHARE), BACKLOG)
        return True

    def _is_prompt(self, host: Host, now: float) -> bool:
        """It rests only for the usual delay, and answers within that."""
        return host.busy <= 1 and not host.failures and now < host.next_at <= now + self._delay
