"""The life of a link: it is admitted, waits, is taken, and is put back or finished."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from time import time_ns

import numpy as np

from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.limits import Limits
from topiccrawl.frontier.link import REFRESH_BOOST, SEED_BOOST, Link, State
from topiccrawl.frontier.patience import Patience
from topiccrawl.frontier.queue import Queue
from topiccrawl.frontier.strategies.base import Outcome, Strategy
from topiccrawl.frontier.traps import Traps
from topiccrawl.reasons import Reason
from topiccrawl.store.links import LinkTable
from topiccrawl.urls import origin, url_id

SEED_BATCH = 5000
# A frontier that is larger than small is ranked again only after a page for each so many further links.
SMALL, RANKED_A_PAGE = 5000, 40
PARKED = 100.0  # taken off a priority


class Frontier:
    """Its methods return the links that they changed, for the caller to store with the rest of the record."""

    def __init__(self, table: LinkTable, strategy: Strategy, limits: Limits, hosts: Hosts, traps: Traps) -> None:
        self._table, self._strategy, self._limits, self._hosts = table, strategy, limits, hosts
        self._traps = traps
        self._found = time_ns() // 1000  # later than any link of an earlier run, without reading them all
        # Links that failed wait behind their host's others, until one of those shows whether the host is well.
        self._parked: defaultdict[str, set[int]] = defaultdict(set)
        self._is_outdated, self._since_ranking = False, 0
        self._taken: dict[int, Link] = {}
        self._queue = Queue(table, hosts, self._prioritise)
        pace = strategy.options.delay, strategy.job.max_pages
        self._patience = Patience(*pace, self._queue) if strategy.predicts else None

    @property
    def waiting(self) -> Mapping[int, Link]:
        """The links that wait in memory."""
        return self._queue.links

    def find(self, ids: Sequence[int]) -> dict[int, Link]:
        waiting, taken = self._queue.links, self._taken
        known = {key: link for key in ids if (link := waiting.get(key) or taken.get(key))}
        return known | {link.id: link for link in self._table.find([key for key in ids if key not in known])}

    def new_link(self, key: int, url: str, depth: int, tunnel: int, parent_url: str | None, anchor: str = "") -> Link:
        self._found += 1
        return Link(
            key, url, origin(url), self._found, depth=depth, tunnel=tunnel, parent_url=parent_url, anchor=anchor
        )

    def is_open(self, link: Link) -> bool:
        """It has not been fetched, and is not being fetched."""
        return link.state != State.DONE and link.id not in self._taken

    def admit(self, links: Sequence[Link]) -> None:
        """Queue the links that the limits allow, and mark the others."""
        self._queue.put(self.allowed(links))

    def allowed(self, links: Sequence[Link]) -> list[Link]:
        """The first half of `admit`."""
        for link in links:
            if link.id not in self._queue.links:
                link.reason = self._limits.on_arrival(link)
                link.state = State.SKIPPED if link.reason else State.LEASED
        return [link for link in links if not link.reason]

    def sift(self, allowed: Sequence[Link]) -> None:
        """The second half, for a caller that stores the new links: the poor ones may never enter memory."""
        self._queue.sift(allowed)

    def plant(self, seeds: Sequence[str]) -> None:
        """Queue and store the seeds that are neither fetched nor waiting as seeds."""
        for start in range(0, len(seeds), SEED_BATCH):
            urls = {url_id(url): url for url in seeds[start : start + SEED_BATCH]}
            known = self.find(list(urls))
            links = [known.get(key) or self.new_link(key, url, 0, 0, None) for key, url in urls.items()]
            links = [link for link in links if self.is_open(link) and (link.reason or link.boost < SEED_BOOST)]
            for link in links:
                link.depth, link.tunnel, link.boost, link.parent_url = 0, 0, SEED_BOOST, None
            self.admit(links)
            self._table.save(links)
            self.tidy()

    def revisit(self, plan: Sequence[tuple[Link, float]]) -> list[Link]:
        """Queue links that have been fetched, each at the priority given."""
        links = [link for link, _ in plan if link.id not in self._taken]
        for link, priority in plan:
            link.due, link.boost = priority, REFRESH_BOOST
        self.admit(links)
        return links

    def take(self, now: float, budget: float) -> Link | None:
        """The best link whose host may be visited now. `budget` is the number of requests left."""
        link, skipped = None, []
        while link is None and (host := self._hosts.best(now)):
            if self._patience and self._patience.expects_better(host, budget):
                host.paused = True
                continue
            if self._patience and self._patience.waits_for_leader(host, now, budget):
                break
            link = self._queue.pop(host.name)
            if link and link.boost >= 0 and self._traps.is_dry(link):
                link.boost = -1  # it goes last: the links that its branch has revealed may yet prove new
                self._queue.put([link])
                link = None
            elif link and (reason := self._refusal(link, now)):
                link.state, link.reason = State.SKIPPED, reason
                skipped.append(link)
                link = None
        self._table.save(skipped)
        if link:
            self._taken[link.id] = link
            self._hosts.enter(link, now)
        return link

    def give_up(self, link: Link, state: State, reason: Reason | None = None) -> None:
        """End the turn of a link that was taken."""
        del self._taken[link.id]
        link.state, link.reason = state, reason
        self._hosts.leave(link)
        failures, parked = self._hosts[link.host].failures, self._parked[link.host]
        if state == State.LEASED:
            if failures:
                parked.add(link.id)
            self._queue.put([link])
        if not failures:
            del self._parked[link.host]
            self._queue.put([self._queue.links[key] for key in parked if key in self._queue.links])

    def close(self, url: str, twin: Link) -> list[Link]:
        """The page at `url` has been saved from `twin`, and needs no request of its own."""
        key = url_id(url)
        link = self.find([key]).get(key) or self.new_link(key, url, twin.depth, twin.tunnel, twin.url)
        if not self.is_open(link):
            return []
        self._queue.links.pop(key, None)
        link.state, link.reason = State.DONE, Reason.CANONICAL
        return [link]

    def save(self) -> None:
        """Store the evidence that discovery put off."""
        self._table.save(list(self._queue.links.values()))

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """Drop the waiting links of the hosts that pass to another worker."""
        self._queue.forget(is_gone)

    def standing(self, now: float) -> tuple[float, int]:
        """The priority of the good links, and how many links wait in memory."""
        return self._patience.level(now) if self._patience else 0.0, len(self._queue.links)

    def hear(self, level: float, waiting: int, requests: int, workers: int) -> None:
        """The standing of the other workers, and their requests since the last time, and how many there are in all."""
        if self._patience:
            self._patience.hear(level, waiting, requests, workers)

    def tidy(self) -> None:
        self._queue.tidy()

    def learn(self, outcome: Outcome, revealed: list[Link]) -> None:
        self._hosts[outcome.link.host].has_paid |= outcome.fruitful
        if outcome.link.due:  # the strategy did not choose it, and has learned from it once
            return
        self._is_outdated |= self._strategy.learn(outcome, revealed)
        self._since_ranking += 1
        if self._is_outdated and SMALL + self._since_ranking * RANKED_A_PAGE >= len(self._queue.links):
            self._queue.rerank()
            self._is_outdated, self._since_ranking = False, 0

    def _refusal(self, link: Link, now: float) -> Reason | None:
        host = self._hosts[link.host]
        if reason := host.refusal or self._limits.at_turn(link):
            return reason
        if self._traps.is_dry(link):
            return Reason.TRAP
        if self._limits.site_is_full(link.url):
            return Reason.SITE_FULL
        return Reason.ROBOTS if host.forbids(link.url, now) else None

    def _prioritise(self, links: Sequence[Link]) -> None:
        if links:
            for link, priority in zip(links, np.asarray(self._strategy.rank(links)).tolist(), strict=True):
                link.priority = (link.due or priority) + link.boost
            if self._parked:
                for link in links:
                    link.priority -= PARKED * (link.id in self._parked.get(link.host, ()))
