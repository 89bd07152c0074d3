"""The waiting links, by host. The best are leased into memory, where they are ranked again; the rest stay on disk."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from heapq import heapify, heappop, heappush
from math import inf
from operator import attrgetter

from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.link import Link, Rank, State
from topiccrawl.store.links import LinkTable

CAPACITY = 20_000  # links in memory; at this many, the worst quarter goes back to disk
MIN_LEASE, MAX_LEASE = 4, 50  # of a host's links, read from disk at a time: all hosts' together should fit

_Entry = tuple[float, int, int]  # a Rank and the link's id


class Queue:
    def __init__(self, table: LinkTable, hosts: Hosts, prioritise: Callable[[Sequence[Link]], None]) -> None:
        self._table, self._hosts, self._prioritise = table, hosts, prioritise
        self.links = {link.id: link for link in table.leased()}
        self._heaps: defaultdict[str, list[_Entry]] = defaultdict(list)  # may hold outdated entries
        self._entries = 0
        self._floor = -inf  # the best priority that the last crowding sent back to disk
        self._on_disk = table.best_stored()
        self.rerank()
        self._offer(self._on_disk)

    def put(self, links: Sequence[Link]) -> None:
        """Add links, or move those already here to their new priority."""
        self._prioritise(links)
        self._keep(links)
        self._offer({link.host for link in links})

    def sift(self, links: Sequence[Link]) -> None:
        """As `put`, for a caller that stores the new links. While memory is crowded, the poor ones never enter it."""
        self._prioritise(links)
        floor = self._floor if len(self.links) > CAPACITY // 2 else -inf
        poor = {link for link in links if link.priority <= floor and link.id not in self.links}
        self._leave_on_disk(poor)
        self._keep([link for link in links if link not in poor])
        self._offer({link.host for link in links})

    def pop(self, host: str) -> Link | None:
        top = self._top(host)
        if host in self._on_disk and (top is None or self._on_disk[host] < top):
            self._lease(host)
        link = self.links.pop(heappop(self._heaps[host])[2]) if self._top(host) else None
        self._offer([host])
        return link

    def best_priorities(self, host: str, n: int) -> list[float]:
        """Those near the top of the host's heap, among which its n best most likely are."""
        near = {key for _, _, key in self._heaps.get(host, [])[: 6 * n]}
        return [link.priority for key in near if (link := self.links.get(key))]

    def rerank(self) -> None:
        self._prioritise(list(self.links.values()))
        self._rebuild()

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """The links of some hosts."""
        self.links = {key: link for key, link in self.links.items() if not is_gone(link.host)}
        hosts = list(self._on_disk)
        self._on_disk = {host: rank for host, rank in self._on_disk.items() if not is_gone(host)}
        self._rebuild()
        self._offer(hosts)

    def tidy(self) -> None:
        """Keep memory bounded."""
        if len(self.links) > CAPACITY:
            self._release(sorted(self.links.values(), key=attrgetter("priority"), reverse=True)[CAPACITY * 3 // 4 :])
            self._rebuild()
        elif self._entries > 3 * len(self.links) + 1000:
            self._rebuild()

    def _lease(self, host: str) -> None:
        lease = min(max(CAPACITY // 4 // len(self._on_disk), MIN_LEASE), MAX_LEASE)
        links = self._table.stored(host, lease + 1)
        del self._on_disk[host]
        if len(links) > lease:
            self._on_disk[host] = links.pop().rank
        self.put(links)
        self._table.move(links)

    def _release(self, links: list[Link]) -> None:
        """The best of them comes first."""
        self._floor = links[0].priority
        self._leave_on_disk(links)
        self._table.move(sorted(links, key=attrgetter("found")))  # the order of their rows

    def _keep(self, links: Sequence[Link]) -> None:
        for link in links:
            link.state, link.reason = State.LEASED, None
            self.links[link.id] = link
            heappush(self._heaps[link.host], (-link.priority, link.found, link.id))
        self._entries += len(links)

    def _leave_on_disk(self, links: Iterable[Link]) -> None:
        for link in links:
            link.state = State.STORED
            self.links.pop(link.id, None)
            self._on_disk[link.host] = min(link.rank, self._on_disk.get(link.host, link.rank))

    def _rebuild(self) -> None:
        hosts, self._heaps = set(self._heaps), defaultdict(list)
        for link in self.links.values():
            self._heaps[link.host].append((-link.priority, link.found, link.id))
        for heap in self._heaps.values():
            heapify(heap)
        self._entries = len(self.links)
        self._offer(hosts | self._heaps.keys())

    def _top(self, host: str) -> Rank | None:
        heap = self._heaps.get(host)
        while heap:
            link = self.links.get(heap[0][2])
            if link and link.priority == -heap[0][0]:
                return link.rank
            heappop(heap)
        return None

    def _offer(self, hosts: Iterable[str]) -> None:
        for host in hosts:
            top, stored = self._top(host), self._on_disk.get(host)
            self._hosts.offer(host, min(top, stored) if top and stored else top or stored)
