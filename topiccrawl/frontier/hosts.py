"""Whose turn it is."""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush

from topiccrawl.frontier.host import Host
from topiccrawl.frontier.link import Link, Rank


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

    def enter(self, link: Link, now: float) -> None:
        host = self[link.host]
        host.flying[link.id] = link.priority
        host.rest(now + host.delay)

    def land(self, link: Link) -> None:
        host = self[link.host]
        host.landed |= {link.id}
        self._enlist(host)

    def leave(self, link: Link) -> None:
        host = self[link.host]
        del host.flying[link.id]
        host.landed -= {link.id}
        host.paused = False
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
