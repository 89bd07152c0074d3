"""One run's view of the runs before it. The first crawl is round 0, and each refresh is the next."""

from collections.abc import Sequence
from itertools import takewhile

from topiccrawl.evidence import Cue
from topiccrawl.frontier.frontier import Frontier
from topiccrawl.frontier.link import Link
from topiccrawl.reading import Reading
from topiccrawl.reasons import NOT_CONTENT, Reason
from topiccrawl.refresh.plan import SURE, numbers, plan
from topiccrawl.store.database import Database
from topiccrawl.text.changes import has_changed
from topiccrawl.visit import Visit

NOT_MODIFIED = 304
_NOT_THERE = (404, 410)


class Round:
    def __init__(self, database: Database, refresh: bool) -> None:
        """A refresh of a crawl that has no page yet is its first crawl."""
        self._database = database
        self.is_refresh = refresh and database.has_pages()
        self.number = int(database.note("round") or 0) + self.is_refresh
        self.new_versions = 0  # that were saved
        self._new: set[int] = set()  # the links that this run has found
        self._turned: dict[int, frozenset[int]] = {}  # the pages of lists, each with the new links of the page before
        if self.is_refresh:
            database.write_note("round", b"%d" % self.number)
            database.links.forget_revisits(below=SURE)

    @property
    def counts_from(self) -> int:
        """The first round whose requests count against this run's limits."""
        return self.number if self.is_refresh else 0

    def begin(self, frontier: Frontier, share: float) -> None:
        if self.is_refresh:
            self._database.links.save(frontier.revisit(list(plan(self._database.histories(), self.number, share))))

    def recall(self, visit: Visit) -> None:
        """Give the visit what the crawl has of its page."""
        if visit.link.attempts and (earlier := self._database.page_of(visit.link.id)):
            visit.earlier = earlier
            visit.version = int(earlier.line.get("version") or 1) + (earlier.verdict not in NOT_CONTENT)
        if visit.link.due:
            # A page that has gone has them too, and is not to be taken for unchanged.
            fetches = takewhile(
                lambda fetch: fetch.verdict != Reason.GONE, self._database.fetches_of(visit.link.id)[::-1]
            )
            visit.validators = next(filter(None, (fetch.validators for fetch in fetches)), None)

    def compare(self, visit: Visit) -> None:
        """Find whether a page that is fetched again is gone, unchanged or new."""
        earlier, page = visit.earlier, visit.page
        if visit.link.due and visit.status == NOT_MODIFIED:
            visit.conclude(Reason.UNCHANGED)
        elif not earlier:
            return
        elif visit.status in _NOT_THERE or (page and page.refusal == Reason.MISSING):
            visit.conclude(Reason.GONE, visit.detail)
        elif page and page.refusal not in NOT_CONTENT:
            visit.changed = has_changed(f"{earlier.title}\n{earlier.text}", f"{page.title}\n{page.text}")
            if not visit.changed and earlier.verdict not in NOT_CONTENT and not earlier.lacks_media:
                visit.conclude(Reason.UNCHANGED)

    def follow_up(self, visit: Visit, revealed: Sequence[Link], frontier: Frontier) -> list[Link]:
        """A list is read on for as long as its pages show links that are new, and that the page before did not."""
        self.new_versions += bool(visit.earlier and visit.verdict == visit.earlier.verdict == Reason.SAVED)
        if not self.is_refresh:
            return []
        self._new.update(link.id for link in revealed)
        before, page = self._turned.get(visit.link.id, frozenset()), visit.page
        self._turned[visit.link.id] = frozenset()
        if not page or not visit.link.due:
            return []
        is_pager = (page.links.cues[:, Cue.PAGER] > 0).tolist()
        new = frozenset(
            key for key, paged in zip(page.links.ids, is_pager, strict=True) if key in self._new and not paged
        )
        if not new - before:
            return []
        visit.changed = True
        following = self._next_pages(visit.link, page, is_pager)
        self._turned |= dict.fromkeys(following, new)
        return frontier.revisit([(link, SURE) for link in frontier.find(following).values() if link.attempts])

    def _next_pages(self, link: Link, page: Reading, is_pager: list[bool]) -> list[int]:
        """The first that the pager offers, and two with higher numbers: "1" may be this page by another name."""
        pagers = zip(page.links.ids, page.links.urls, is_pager, strict=True)
        unread = {key: url for key, url, paged in pagers if paged and key not in self._turned}
        higher = [key for key, url in unread.items() if numbers(url) > numbers(link.url)]
        return [*list(unread)[:1], *higher[:2]]
