"""The life of a link: it is seen, waits, is taken, and is put back or finished."""

from collections.abc import Sequence
from itertools import count

from topiccrawl.evidence import Cue, Evidence
from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.limits import Limits
from topiccrawl.frontier.link import Link, State
from topiccrawl.frontier.queue import Queue
from topiccrawl.frontier.strategies.base import Outcome, Strategy
from topiccrawl.reading import Sightings
from topiccrawl.reasons import Reason
from topiccrawl.store.links import LinkTable
from topiccrawl.urls import origin


class Frontier:
    """Its methods return the links that they changed, for the caller to store with the rest of the record."""

    def __init__(self, table: LinkTable, strategy: Strategy, limits: Limits, hosts: Hosts) -> None:
        self._table, self._strategy, self._limits, self._hosts = table, strategy, limits, hosts
        self._order = count(table.last_found() + 1)
        self._taken: dict[int, Link] = {}
        self._queue = Queue(table, hosts, self._prioritise)

    def find(self, ids: Sequence[int]) -> dict[int, Link]:
        waiting, taken = self._queue.links, self._taken
        known = {key: link for key in ids if (link := waiting.get(key) or taken.get(key))}
        return known | {link.id: link for link in self._table.find([key for key in ids if key not in known])}

    def new_link(self, key: int, url: str, depth: int, tunnel: int, parent_url: str | None, anchor: str = "") -> Link:
        found = next(self._order)
        return Link(key, url, origin(url), found, depth=depth, tunnel=tunnel, parent_url=parent_url, anchor=anchor)

    def is_open(self, link: Link) -> bool:
        """It has not been fetched, and is not being fetched."""
        return link.state != State.DONE and link.id not in self._taken

    def admit(self, links: Sequence[Link]) -> None:
        """Queue the links that the limits allow, and mark the others."""
        for link in links:
            if link.id not in self._queue.links and (reason := self._limits.on_arrival(link)):
                link.state, link.reason = State.SKIPPED, reason
            else:
                link.state = State.LEASED
        self._queue.put([link for link in links if link.state == State.LEASED])

    def take(self, now: float) -> Link | None:
        """The best link whose host may be visited now."""
        link, skipped = None, []
        while link is None and (host := self._hosts.best(now)):
            link = self._queue.pop(host.name)
            if link and (reason := self._refusal(link)):
                link.state, link.reason = State.SKIPPED, reason
                skipped.append(link)
                link = None
        self._table.save(skipped)
        if link:
            self._taken[link.id] = link
            self._hosts.enter(self._hosts[link.host], now)
        return link

    def give_up(self, link: Link, state: State, reason: Reason | None = None) -> None:
        """End the turn of a link that was taken."""
        del self._taken[link.id]
        link.state, link.reason = state, reason
        self._hosts.leave(self._hosts[link.host])
        if state == State.LEASED:
            self._queue.put([link])

    def expand(self, outcome: Outcome) -> list[Link]:
        """Learn from a fetched page, and queue its links."""
        links = self._sight(outcome, outcome.page.links) if outcome.page else []
        if self._strategy.learn(outcome, links):
            self._queue.rerank()
        self.admit(links)
        return links

    def tidy(self) -> None:
        self._queue.tidy()

    def _sight(self, outcome: Outcome, seen: Sightings) -> list[Link]:
        """The page's links that are still open, with its evidence added to theirs."""
        parent, known = outcome.link, self.find(seen.ids)
        pagers = seen.cues[:, Cue.PAGER].tolist()
        links, rows = [], []
        for row, (key, url, anchor, pager) in enumerate(zip(seen.ids, seen.urls, seen.anchors, pagers, strict=True)):
            depth = parent.depth + (not pager)
            tunnel = 0 if outcome.fruitful else parent.tunnel + (not pager)
            link = known.get(key)
            if link is None:
                link = self.new_link(key, url, depth, tunnel, parent.url, anchor)
            elif not self.is_open(link):
                continue
            elif depth < link.depth:
                link.depth, link.parent_url, link.anchor = depth, parent.url, anchor
            link.tunnel = min(link.tunnel, tunnel)
            links.append(link)
            rows.append(row)
        cues = seen.cues[rows]
        cues[:, Cue.PARENT] = outcome.confidence
        evidence = Evidence.unpack([link.evidence for link in links]).plus(cues)
        for link, packed in zip(links, evidence.pack(), strict=True):
            link.evidence = packed
        return links

    def _refusal(self, link: Link) -> Reason | None:
        allows = self._hosts[link.host].allows
        if reason := self._limits.at_turn(link):
            return reason
        if self._limits.site_is_full(link.url):
            return Reason.SITE_FULL
        return Reason.ROBOTS if allows and not allows(link.url) else None

    def _prioritise(self, links: Sequence[Link]) -> None:
        if links:
            for link, priority in zip(links, self._strategy.rank(links).tolist(), strict=True):
                link.priority = priority + link.boost
