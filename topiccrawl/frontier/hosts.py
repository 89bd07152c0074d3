"""Politeness: whose turn it is, and how long each host rests."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

from topiccrawl.frontier.link import Rank

MAX_BACKOFF = 30.0
# A host that has never answered is probably gone. It is waited for only this long, and asked ever more rarely.
STRANGER_WAIT = 5.0
STRANGER_MAX_BACKOFF = 3600.0


@dataclass(slots=True, eq=False)
class Host:
    name: str
    delay: float
    concurrency: int
    rank: Rank | None = None  # of its best link
    busy: int = 0
    next_at: float = 0.0
    asleep: bool = False
    answered: bool = False
    failures: int = 0  # in a row
    failing_since: float = 0.0
    trouble: str = ""  # the last failure, in words
    allows: Callable[[str], bool] | None = None  # its robots.txt, once read

    @property
    def is_free(self) -> bool:
        """Until a host has shown that it answers, it gets one request at a time."""
        return self.busy < (self.concurrency if self.answered and not self.failures else 1)

    def rest(self, until: float) -> None:
        self.next_at = max(self.next_at, until)

    def succeed(self) -> None:
        self.answered, self.failures = True, 0

    def fail(self, trouble: str, now: float) -> None:
        if not self.failures:
            self.failing_since = now
        self.failures += 1
        self.trouble = trouble
        longest = MAX_BACKOFF if self.answered else STRANGER_MAX_BACKOFF
        self.rest(now + min(2.0 ** min(self.failures - 2, 20), longest))

    def is_lost(self, now: float, patience: float) -> bool:
        """It has failed for so long that the crawl does not go on for its sake."""
        wait = patience if self.answered else min(patience, STRANGER_WAIT)
        return bool(self.failures) and now - self.failing_since >= wait


class Hosts:
    """A priority queue of the hosts that have links and may be visited now."""

    def __init__(self, pace: Callable[[str], tuple[float, int]]) -> None:
        """`pace` gives a host's delay and concurrency."""
        self._pace = pace
        self._hosts: dict[str, Host] = {}
        self._ready: list[tuple[Rank, str]] = []  # may hold outdated entries, which `best` drops
        self._sleeping: list[tuple[float, str]] = []

    def __getitem__(self, name: str) -> Host:
        if name not in self._hosts:
            self._hosts[name] = Host(name, *self._pace(name))
        return self._hosts[name]

    def __iter__(self) -> Iterator[Host]:
        return iter(self._hosts.values())

    def offer(self, name: str, rank: Rank | None) -> None:
        """Say how good the host's best link is, or that it has none."""
        host = self[name]
        if rank != host.rank:
            host.rank = rank
            self._enlist(host)

    def best(self, now: float) -> Host | None:
        while self._sleeping and self._sleeping[0][0] <= now:
            host = self._hosts[heappop(self._sleeping)[1]]
            host.asleep = False
            self._enlist(host)
        while self._ready:
            rank, name = self._ready[0]
            host = self._hosts[name]
            if host.rank == rank and host.is_free and not host.asleep:
                if host.next_at <= now:
                    return host
                host.asleep = True
                heappush(self._sleeping, (host.next_at, name))
            heappop(self._ready)
        return None

    def enter(self, host: Host, now: float) -> None:
        host.busy += 1
        host.rest(now + host.delay)

    def leave(self, host: Host) -> None:
        host.busy -= 1
        self._enlist(host)

    @property
    def wake_at(self) -> float | None:
        return self._sleeping[0][0] if self._sleeping else None

    def _enlist(self, host: Host) -> None:
        if host.rank is not None and not host.asleep:
            heappush(self._ready, (host.rank, host.name))
        if len(self._ready) > 2 * len(self._hosts) + 100:
            self._ready = [(host.rank, host.name) for host in self if host.rank is not None]
            heapify(self._ready)
