"""How the links of a fetched page enter the frontier."""

from collections.abc import Sequence
from typing import NamedTuple

from topiccrawl.evidence import Cue, noted
from topiccrawl.frontier.frontier import Frontier
from topiccrawl.frontier.gathering import gather
from topiccrawl.frontier.host import Host
from topiccrawl.frontier.link import Link, State
from topiccrawl.frontier.strategies.base import Outcome
from topiccrawl.frontier.traps import Traps
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.urls import url_id

MAX_CLOSED = 100_000
# These hold whatever the path to a link.
_FOR_GOOD = (Reason.OFF_SITE, Reason.URL_RULE, Reason.URL_TOO_LONG, Reason.FILE_TYPE, Reason.LOGOUT)
_WANTED = (None, Reason.ELSEWHERE)


class Expansion(NamedTuple):
    to_store: list[Link]
    revealed: list[Link]  # seen for the first time, and allowed


class Discovery:
    def __init__(self, frontier: Frontier, traps: Traps, follows_links: bool) -> None:
        """Unless it `follows_links`, a page only adds to the evidence for those that a spider has asked for."""
        self._frontier, self._traps, self._follows_links = frontier, traps, follows_links
        self._closed: set[int] = set()  # fetched or out of scope, and seen again, as the links of menus are

    def expand(self, outcome: Outcome, boost: int = 0) -> Expansion:
        """Learn from a fetched page, and queue its links. Those that are new get the `boost`."""
        if not (page := outcome.page):
            self._frontier.learn(outcome, [])
            return Expansion([], [])
        links, rows, changed = self._meet(outcome, page)
        sightings = gather(outcome, links, rows)
        allowed = self._frontier.allowed(links)
        revealed = [link for link, n in zip(links, sightings, strict=True) if n == 1 and link.reason in _WANTED]
        self._watch_for_traps(outcome.link, self._traps.is_new(page, revealed))
        self._frontier.learn(outcome, revealed)
        for link in revealed if boost else ():
            link.boost = link.boost or boost
        self._frontier.sift(allowed)
        # A link in memory that gained only evidence, as those of a menu do on every page, is stored when its sightings
        # reach a power of two. A crash loses the evidence since then, never a link.
        to_store = (link for link, n in zip(links, sightings, strict=True) if link in changed or not n & (n - 1))
        unfollowed = self._note_nofollow(outcome.link, page.links.nofollow if self._follows_links else [])
        return Expansion([*to_store, *unfollowed], revealed)

    def add_sitemaps(self, outcome: Outcome, host: Host) -> list[Link]:
        """Those of a host's robots.txt, once the host is known to matter: it has a seed or a relevant page."""
        if not (host.sitemaps and self._follows_links and (outcome.link.is_seed or outcome.fruitful)):
            return []
        links = self._unknown_links(host.sitemaps, outcome.link.depth, 0, f"{host.name}/robots.txt")
        host.sitemaps = ()
        for link in links:
            link.evidence = noted({Cue.PARENT: 1, Cue.FEED: 1})
        self._frontier.admit(links)
        return links

    def _meet(self, outcome: Outcome, page: Reading) -> tuple[list[Link], list[int], set[Link]]:
        """The page's links that are still open, their rows, and those that are not in memory or have a better path."""
        parent, seen, frontier, waiting = outcome.link, page.links, self._frontier, self._frontier.waiting
        if len(self._closed) > MAX_CLOSED:
            self._closed.clear()
        rows = [row for row, key in enumerate(seen.ids) if key not in self._closed]
        others = frontier.find([key for row in rows if (key := seen.ids[row]) not in waiting])
        steps, branches = (seen.cues[:, Cue.PAGER] + seen.cues[:, Cue.FEED] == 0).tolist(), self._traps.branches(page)
        links, changed = {}, set()
        for row in rows:
            key, depth = seen.ids[row], parent.depth + steps[row]
            tunnel = 0 if outcome.fruitful else parent.tunnel + steps[row]
            if not (link := waiting.get(key)):
                if not self._follows_links:
                    continue
                link = others.get(key) or frontier.new_link(
                    key, seen.urls[row], depth, tunnel, parent.url, seen.anchors[row]
                )
                if link.state == State.DONE or link.reason in _FOR_GOOD:
                    self._closed.add(key)
                    continue
                if not frontier.is_open(link):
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
        known, new_link = self._frontier.find(list(by_id)), self._frontier.new_link
        return [new_link(key, url, depth, tunnel, parent_url) for key, url in by_id.items() if key not in known]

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
            for fruitful in (link, *self._frontier.find([url_id(link.parent_url or link.url)]).values()):
                self._traps.revive(fruitful)
