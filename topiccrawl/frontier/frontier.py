"""The life of a link: it is seen, waits, is taken, and is put back or finished."""

from collections import defaultdict
from collections.abc import Sequence
from time import time_ns

from topiccrawl.evidence import Cue, Evidence, merge_traits, unpack_traits
from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.limits import Limits
from topiccrawl.frontier.link import Link, State
from topiccrawl.frontier.patience import Patience
from topiccrawl.frontier.queue import Queue
from topiccrawl.frontier.strategies.base import Outcome, Strategy
from topiccrawl.frontier.traps import Traps
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.store.links import LinkTable
from topiccrawl.urls import origin, url_id

# A list starts with the trail of a fair one, and each of its pages moves that by this share.
FIRST_TRAIL, TRAIL_RATE = 0.02, 0.1
MAX_DONE = 200_000
PARKED = 100.0  # taken off a priority


class Frontier:
    """Its methods return the links that they changed, for the caller to store with the rest of the record."""

    def __init__(self, table: LinkTable, strategy: Strategy, limits: Limits, hosts: Hosts, traps: Traps) -> None:
        self._table, self._strategy, self._limits, self._hosts = table, strategy, limits, hosts
        self._traps = traps
        self._found = time_ns() // 1000  # later than any link of an earlier run, without reading them all
        # Links that failed wait behind their host's others, until one of those shows whether the host is well.
        self._parked: defaultdict[str, set[int]] = defaultdict(set)
        self._done: set[int] = set()  # fetched links that were seen again, as those of menus are on every page
        self._taken: dict[int, Link] = {}
        self._queue = Queue(table, hosts, self._prioritise)
        self._patience = Patience(strategy.options.delay, self._queue) if strategy.predicts else None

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

    def expand(self, outcome: Outcome) -> list[Link]:
        """Learn from a fetched page, and queue its links."""
        first_found, ids = self._found + 1, outcome.page.links.ids if outcome.page else []
        before = {key: (link.depth, link.tunnel) for key in ids if (link := self._queue.links.get(key))}
        links = self._sight(outcome, outcome.page) if outcome.page else []
        settled = _settled(links, before)
        allowed = self._allowed(links)
        revealed = [link for link in allowed if link.found >= first_found]
        if outcome.page:
            self._watch_for_traps(outcome.link, self._traps.is_new(outcome.page, revealed))
        if self._strategy.learn(outcome, revealed):
            self._queue.rerank()
        self._queue.put(allowed)
        return [link for link in links if link.id not in settled] + (
            self._note_nofollow(outcome.link, outcome.page.links.nofollow) if outcome.page else []
        )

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

    def tidy(self) -> None:
        self._queue.tidy()

    def _sight(self, outcome: Outcome, page: Reading) -> list[Link]:
        """The page's links that are still open, with its evidence added to theirs."""
        parent, seen = outcome.link, page.links
        known, branches = self.find([key for key in seen.ids if key not in self._done]), self._traps.branches(page)
        pagers = seen.cues[:, Cue.PAGER].tolist()
        links, rows = [], []
        for row, (key, url, anchor, pager) in enumerate(zip(seen.ids, seen.urls, seen.anchors, pagers, strict=True)):
            if key in self._done:
                continue
            depth = parent.depth + (not pager)
            tunnel = 0 if outcome.fruitful else parent.tunnel + (not pager)
            link = known.get(key)
            if link is None:
                link = self.new_link(key, url, depth, tunnel, parent.url, anchor)
            elif not self.is_open(link):
                if link.state == State.DONE and len(self._done) < MAX_DONE:
                    self._done.add(key)
                continue
            elif depth < link.depth or link.reason == Reason.NOFOLLOW:
                link.depth, link.parent_url, link.anchor = depth, parent.url, anchor
            link.tunnel = min(link.tunnel, tunnel)
            self._traps.choose(link, branches[row])
            links.append(link)
            rows.append(row)
        cues = seen.cues[rows]
        cues[:, Cue.PARENT] = outcome.confidence
        cues[:, Cue.PART] = outcome.confidence * cues[:, Cue.PAGER]
        before = Evidence.unpack([parent.evidence]).mean(Cue.TRAIL)[0] or FIRST_TRAIL
        cues[:, Cue.TRAIL] = cues[:, Cue.PAGER] * (before + TRAIL_RATE * (cues[:, Cue.HUB] - before))
        traits = merge_traits(unpack_traits([link.traits for link in links]), seen.traits[rows])
        evidence = Evidence.unpack([link.evidence for link in links]).plus(cues)
        for link, *packed in zip(links, evidence.pack(), traits, strict=True):
            link.evidence, link.traits = packed
        return links

    def _note_nofollow(self, parent: Link, urls: list[str]) -> list[Link]:
        """They are skipped, until a page links to them without that wish."""
        by_id = {url_id(url): url for url in urls}
        unknown = by_id.keys() - self.find(list(by_id)).keys()
        links = [self.new_link(key, by_id[key], parent.depth + 1, parent.tunnel + 1, parent.url) for key in unknown]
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
            link.reason = None if link.id in self._queue.links else self._limits.on_arrival(link)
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
                link.priority = priority + link.boost
            if self._parked:
                for link in links:
                    link.priority -= PARKED * (link.id in self._parked.get(link.host, ()))


def _settled(links: list[Link], before: dict[int, tuple[int, int]]) -> set[int]:
    """The links in memory that gained nothing but evidence, as those of a menu do on every page.

    They are stored only when their sightings reach a power of two. A crash loses the evidence since then, never a link.
    """
    sightings = Evidence.unpack([link.evidence for link in links]).total[:, Cue.SEEN].astype(int).tolist()
    pairs = zip(links, sightings, strict=True)
    return {link.id for link, seen in pairs if seen & (seen - 1) and before.get(link.id) == (link.depth, link.tunnel)}
