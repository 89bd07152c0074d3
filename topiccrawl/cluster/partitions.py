"""A worker's part of the frontier: taking partitions over, handing them on, and receiving their links."""

from collections.abc import Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import Any

import numpy as np

from topiccrawl import resuming
from topiccrawl.cluster import keys
from topiccrawl.cluster.member import Command, Member, View
from topiccrawl.cluster.packing import unpack_link
from topiccrawl.cluster.store import SharedLinks
from topiccrawl.crawl import Crawl
from topiccrawl.evidence import NO_TRAITS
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
        known, changed = frontier.find([link.id for link in arrivals]), {}
        for arrival in arrivals:
            link = known.setdefault(arrival.id, arrival)
            if link is arrival or (frontier.is_open(link) and arrival.reason != Reason.NOFOLLOW):
                changed[link.id] = _merged(link, arrival)
        links = list(changed.values())
        frontier.admit([link for link in links if link.state != State.DONE and link.reason != Reason.NOFOLLOW])
        return links

    def _take_over(self, part: int) -> None:
        frontier, member = self._crawl.frontier, self._member
        rows = member.ask(lambda redis: redis.hgetall(keys.links(part))) or {}
        links = (unpack_link(row) for row in rows.values())  # type: ignore[arg-type]
        while batch := list(islice(links, BATCH)):
            frontier.admit([link for link in batch if link.state < State.SKIPPED or link.reason == Reason.LOGIN])
            self._table.move(batch)
            frontier.tidy()
        sites: Any = member.ask(lambda redis: redis.hgetall(keys.sites(part))) or {}
        for name, count in sites.items():
            self._crawl.budget.by_site[name.decode()] = int(count)

    def _let_rest(self, parts: set[int]) -> None:
        """The last owner may have made a request just now."""
        rests: Any = self._member.ask(lambda redis: redis.hgetall(keys.RESTS)) or {}
        own = {host.decode(): float(until) for host, until in rests.items() if keys.partition(host.decode()) in parts}
        resuming.impose(own, self._crawl.hosts)
        for host in self._crawl.hosts:
            if keys.partition(host.name) in parts:
                host.rest(monotonic() + max(host.delay, host.crawl_delay))


def _merged(link: Link, arrival: Link) -> Link:
    """The better of each, so that a link that arrives twice changes nothing the second time."""
    if arrival.depth < link.depth or arrival.is_seed or link.reason == Reason.NOFOLLOW:
        link.depth, link.parent_url, link.anchor = arrival.depth, arrival.parent_url, arrival.anchor
        link.reason = arrival.reason if link.state == State.SKIPPED else None
    if arrival.boost > 0:
        link.boost = max(link.boost, arrival.boost)
    link.tunnel, link.request = min(link.tunnel, arrival.tunnel), link.request or arrival.request
    link.traits = arrival.traits if link.traits == NO_TRAITS else link.traits
    link.evidence = np.maximum(*(np.frombuffer(one.evidence, np.float32) for one in (link, arrival))).tobytes()
    return link
