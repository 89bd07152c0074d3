"""The life of a link: it is seen, waits, is taken, and is put back or finished."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from time import time_ns
from typing import NamedTuple

from topiccrawl.evidence import Cue, noted
from topiccrawl.frontier.gathering import gather
from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.limits import Limits
from topiccrawl.frontier.link import REFRESH_BOOST, SEED_BOOST, Link, State
from topiccrawl.frontier.patience import Patience
from topiccrawl.frontier.queue import Queue
from topiccrawl.frontier.strategies.base import Outcome, Strategy
from topiccrawl.frontier.traps import Traps
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.store.links import LinkTable
from topiccrawl.urls import origin, url_id

SEED_BATCH = 5000
# A frontier that is larger than small is ranked again only after a page for each so many further links.
SMALL, RANKED_A_PAGE = 5000, 40
MAX_CLOSED = 100_000
# These hold whatever the path to a link.
_FOR_GOOD = (Reason.OFF_SITE, Reason.URL_RULE, Reason.URL_TOO_LONG, Reason.FILE_TYPE, Reason.LOGOUT)
_WANTED = (None, Reason.ELSEWHERE)
PARKED = 100.0  # taken off a priority


class Expansion(NamedTuple):
    to_store: list[Link]
    revealed: list[Link]  # seen for the first time, and allowed


class Frontier:
    """Its methods return the links that they changed, for the caller to store with the rest of the record."""

    def __init__(self, table: LinkTable, strategy: Strategy, limits: Limits, hosts: Hosts, traps: Traps) -> None:
        self._table, self._strategy, self._limits, self._hosts = table, strategy, limits, hosts
        self._traps, self._follows_links = traps, strategy.job.follows_links
        self._found = time_ns() // 1000  # later than any link of an earlier run, without reading them all
        # Links that failed wait behind their host's others, until one of those shows whether the host is well.
        self._parked: defaultdict[str, set[int]] = defaultdict(set)
        self._closed: set[int] = set()  # fetched or out of scope, and seen again, as the links of menus are
        self._is_outdated, self._since_ranking = False, 0
        self._taken: dict[int, Link] = {}
        self._queue = Queue(table, hosts, self._prioritise)
        pace = strategy.options.delay, strategy.job.max_pages
        self._patience = Patience(*pace, self._queue) if strategy.predicts else None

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
        self._queue.put(self._allowed(links))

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
        self._closed.difference_update(link.id for link in links)
        self.admit(links)
        return links

    def add_sitemaps(self, outcome: Outcome) -> list[Link]:
        """Those of a host's robots.txt, once the host is known to matter: it has a seed or a relevant page."""
        parent, host = outcome.link, self._hosts[outcome.link.host]
        if not (host.sitemaps and self._follows_links and (parent.is_seed or outcome.fruitful)):
            return []
        links = self._unknown_links(host.sitemaps, parent.depth, 0, f"{host.name}/robots.txt")
        host.sitemaps = ()
        for link in links:
            link.evidence = noted({Cue.PARENT: 1, Cue.FEED: 1})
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

    def expand(self, outcome: Outcome, boost: int = 0) -> Expansion:
        """Learn from a fetched page, and queue its links. Those that are new get the `boost`."""
        if not (page := outcome.page):
            self.learn(outcome, [])
            return Expansion([], [])
        links, rows, changed = self._meet(outcome, page)
        sightings = gather(outcome, links, rows)
        allowed = self._allowed(links)
        revealed = [link for link, n in zip(links, sightings, strict=True) if n == 1 and link.reason in _WANTED]
        self._watch_for_traps(outcome.link, self._traps.is_new(page, revealed))
        self.learn(outcome, revealed)
        for link in revealed if boost else ():
            link.boost = link.boost or boost
        self._queue.sift(allowed)
        # A link in memory that gained only evidence, as those of a menu do on every page, is stored when its sightings
        # reach a power of two. A crash loses the evidence since then, never a link.
        to_store = (link for link, n in zip(links, sightings, strict=True) if link in changed or not n & (n - 1))
        unfollowed = self._note_nofollow(outcome.link, page.links.nofollow if self._follows_links else [])
        return Expansion([*to_store, *unfollowed], revealed)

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
        """Store the evidence that `expand` put off."""
        self._table.save(list(self._queue.links.values()))

    def forget(self, is_gone: Callable[[str], bool]) -> None:
        """Drop the waiting links of the hosts that pass to another worker."""
        self._queue.forget(is_gone)

    def standing(self, now: float) -> tuple[float, int]:
        """The priority of the good links, and how many links wait in memory."""
        return self._patience.level(now) if self._patience else 0.0, len(self._queue.links)

    def hear(self, level: float, waiting: int, requests: int) -> None:
        """The standing of the other workers, and how many requests they have made since the last time."""
        if self._patience:
            self._patience.hear(level, waiting, requests)

    def tidy(self) -> None:
        self._queue.tidy()
        if len(self._closed) > MAX_CLOSED:
            self._closed.clear()

    def learn(self, outcome: Outcome, revealed: list[Link]) -> None:
        if outcome.link.due:  # the strategy did not choose it, and has learned from it once
            return
        self._is_outdated |= self._strategy.learn(outcome, revealed)
        self._since_ranking += 1
        if self._is_outdated and SMALL + self._since_ranking * RANKED_A_PAGE >= len(self._queue.links):
            self._queue.rerank()
            self._is_outdated, self._since_ranking = False, 0

    def _meet(self, outcome: Outcome, page: Reading) -> tuple[list[Link], list[int], set[Link]]:
        """The page's links that are still open, their rows, and those that are not in memory or have a better path."""
        parent, seen, waiting = outcome.link, page.links, self._queue.links
        rows = [row for row, key in enumerate(seen.ids) if key not in self._closed]
        others = self.find([key for row in rows if (key := seen.ids[row]) not in waiting])
        steps, branches = (seen.cues[:, Cue.PAGER] + seen.cues[:, Cue.FEED] == 0).tolist(), self._traps.branches(page)
        links, changed = {}, set()
        for row in rows:
            key, depth = seen.ids[row], parent.depth + steps[row]
            tunnel = 0 if outcome.fruitful else parent.tunnel + steps[row]
            if not (link := waiting.get(key)):
                if not self._follows_links:
                    continue
                link = others.get(key) or self.new_link(
                    key, seen.urls[row], depth, tunnel, parent.url, seen.anchors[row]
                )
                if key in self._taken:
                    continue
                if link.state == State.DONE or link.reason in _FOR_GOOD:
                    self._closed.add(key)
                    continue
                changed.add(link)
            if depth < link.depth or link.reason == Reason.NOFOLLOW:
                link.depth, link.parent_url, link.anchor = depth, parent.url, seen.anchors[row]
                changed.add(link)
            if tunnel < link.tunnel:
                link.tunnel = tunnel
                changed.add(link)
            if link.request is None:  # a spider's own request is never taken for a trap
                self._traps.choose(link, branches[row])
            links[row] = link
        return list(links.values()), list(links), changed

    def _unknown_links(self, urls: Sequence[str], depth: int, tunnel: int, parent_url: str) -> list[Link]:
        by_id = {url_id(url): url for url in urls}
        known = self.find(list(by_id))
        return [self.new_link(key, url, depth, tunnel, parent_url) for key, url in by_id.items() if key not in known]

    def _note_nofollow(self, parent: Link, urls: list[str]) -> list[Link]:
        """They are skipped, until a page links to them without that wish."""
        links = self._unknown_links(urls, parent.depth + 1, parent.tunnel + 1, parent.url)
        for link in links:
            link.reason = Reason.NOFOLLOW
        return links

    def _watch_for_traps(self, link: Link, is_new: bool) -> None:
        if not is_new:
            self._traps.count_stale(link)
        elif self._traps.has_stale:
            for fruitful in (link, *self.find([url_id(link.parent_url or link.url)]).values()):
                self._traps.revive(fruitful)

    def _allowed(self, links: Sequence[Link]) -> list[Link]:
        for link in links:
            if link.id not in self._queue.links:
                link.reason = self._limits.on_arrival(link)
                link.state = State.SKIPPED if link.reason else State.LEASED
        return [link for link in links if not link.reason]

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
            for link, priority in zip(links, self._strategy.rank(links).tolist(), strict=True):
                link.priority = (link.due or priority) + link.boost
            if self._parked:
                for link in links:
                    link.priority -= PARKED * (link.id in self._parked.get(link.host, ()))
