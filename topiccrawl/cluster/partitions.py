"""A worker's part of the frontier: taking partitions over, handing them on, and receiving their links."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from topiccrawl import resuming
from topiccrawl.cluster import keys
from topiccrawl.cluster.member import Command, Member, View
from topiccrawl.cluster.merging import merge
from topiccrawl.cluster.packing import unpack_link
from topiccrawl.cluster.store import SharedLinks
from topiccrawl.crawl import Crawl
from topiccrawl.frontier.link import Link, State
from topiccrawl.reasons import Reason

BATCH = 5000  # links read at a time
ENTRIES = 200  # of each inbox at a time


class Partitions:
    def __init__(self, crawl: Crawl, member: Member, table: SharedLinks) -> None:
        self._crawl, self._member, self._table = crawl, member, table
        self.leaving: set[int] = set()  # their last requests are on their way

    def is_elsewhere(self, host: str) -> bool:
        return (part := keys.partition(host)) not in self._table.partitions or part in self.leaving

    def follow(self, view: View) -> None:
        """Take over what Redis has given this worker, and begin to hand on what is more than its share."""
        if new := view.partitions - self._table.partitions:
            self._table.partitions |= new
            for part in new:
                self._take_over(part)
            self._let_rest(new)
        if surplus := sorted(self._table.partitions - self.leaving)[view.share :]:
            self._crawl.frontier.save()
            self.leaving.update(surplus)
            self._crawl.frontier.forget(self.is_elsewhere)

    def hand_on(self) -> None:
        if self.leaving and (free := self.leaving - {keys.partition(h.name) for h in self._crawl.hosts if h.flying}):
            self._crawl.frontier.forget(self.is_elsewhere)  # those that were put back
            self._member.apply([*self.rests(), ("HDEL", keys.OWNERS, *free)])
            self.leaving -= free
            self._table.partitions -= free

    def rests(self) -> Iterator[Command]:
        """A host's next owner must know how long it has asked to be left alone."""
        return (("HSET", keys.RESTS, host, until) for host, until in resuming.rests(self._crawl.hosts).items())

    def receive(self) -> None:
        """Storing the links and deleting their entries is one step, and so is saying that there is work again."""
        inboxes: Any = {keys.inbox(part): 0 for part in self._table.partitions - self.leaving}
        mail: Any = inboxes and self._member.ask(lambda redis: redis.xread(inboxes, ENTRIES))
        if not mail:
            return
        links = self._merge(unpack_link(row) for _, entries in mail for _, rows in entries for row in rows.values())
        receipts = (("XDEL", inbox, *(number for number, _ in entries)) for inbox, entries in mail)
        self._member.apply([*self._table.commands(links), *receipts, ("HDEL", keys.IDLE, self._member.name)])
        self._table.move(links)
        self._crawl.frontier.tidy()

    def _merge(self, arrivals: Iterable[Link]) -> list[Link]:
        frontier, arrivals = self._crawl.frontier, list(arrivals)
        known = frontier.find([link.id for link in arrivals])
        for arrival in arrivals:
            if arrival.id in known and self._is_sent_back(known[arrival.id], arrival):
                known[arrival.id].state = State.SKIPPED
        links = merge(arrivals, known, frontier.is_open)
        frontier.admit([link for link in links if link.state != State.DONE and link.reason != Reason.NOFOLLOW])
        return links

    def _is_sent_back(self, link: Link, arrival: Link) -> bool:
        """A page may send the crawler to another host for a cookie, and so to another worker, but only once."""
        if link.state != State.DONE or link.attempts != 1 or arrival.boost <= 0:
            return False
        return any(fetch.verdict == Reason.REDIRECT for fetch in self._crawl.database.fetches_of(link.id))

    def _take_over(self, part: int) -> None:
        frontier, member = self._crawl.frontier, self._member
        rows = member.ask(lambda redis: redis.hgetall(keys.links(part))) or {}
        links = (unpack_link(row) for row in rows.values())  # type: ignore[arg-type]
        is_barren = not self._crawl.database.has_pages()  # then the seeds get another try
        while batch := list(islice(links, BATCH)):
            frontier.admit([link for link in batch if _waits(link) or (is_barren and link.is_seed)])
            self._table.move(batch)
            frontier.tidy()
        sites: Any = member.ask(lambda redis: redis.hgetall(keys.sites(part))) or {}
        for name, count in sites.items():
            self._crawl.budget.by_site[name.decode()] = int(count)

    def _let_rest(self, parts: set[int]) -> None:
        rests: Any = self._member.ask(lambda redis: redis.hgetall(keys.RESTS)) or {}
        own = {host.decode(): float(until) for host, until in rests.items() if keys.partition(host.decode()) in parts}
        resuming.impose(own, self._crawl.hosts)


def _waits(link: Link) -> bool:
    return link.state < State.SKIPPED or link.reason == Reason.LOGIN
