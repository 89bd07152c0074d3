"""Answers searches."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from tantivy import FieldType, Occur, Query

from topiccrawl.errors import UserError, unknown
from topiccrawl.reasons import Reason
from topiccrawl.search.index import SCHEMA, updated_index
from topiccrawl.search.query import Phrase, Search, phrases, units
from topiccrawl.search.snippets import Highlighter, Piece
from topiccrawl.store.archive import Archive
from topiccrawl.store.pages import StoredPage
from topiccrawl.text.words import Segmenter
from topiccrawl.topic import typed_url
from topiccrawl.urls import site

TITLE_BOOST = 2.0
INSIDE_WORDS = 0.3  # the weight of a match that may lie inside a longer word, or across two
SITES = 50


class Hit(NamedTuple):
    page: StoredPage
    crawl: str
    title: list[Piece]
    snippet: list[Piece]
    gone: bool  # at its last request


class Results(NamedTuple):
    total: int
    hits: list[Hit]


class Engine:
    """It sees the crawls as they were when it was made. Any thread may use it."""

    def __init__(self, folders: Sequence[Path]) -> None:
        with ExitStack() as stack:
            distinct = dict.fromkeys(folder.resolve() for folder in folders)
            self._archives = [stack.enter_context(closing(Archive(folder))) for folder in distinct]
            self._segmenter = Segmenter("\n".join(archive.topic.dictionary for archive in self._archives).strip())
            self._searcher = updated_index(self._archives, self._segmenter)
            self._seen = self._state()
            for archive in self._archives:
                archive.let_go()
            stack.pop_all()
        self._lock = Lock()
        self.crawls = [archive.name for archive in self._archives]
        self.sites = self._searcher.terms_with_prefix("site", "", limit=SITES)

    def is_outdated(self) -> bool:
        with self._lock:
            return self._state() != self._seen

    def _state(self) -> list[object]:
        return [(archive.lines_end(), archive.note("revision"), _inode(archive)) for archive in self._archives]

    def search(self, search: Search) -> Results:
        wanted = phrases(search.q, self._segmenter)
        if search.q.strip() and not wanted:
            return Results(0, [])
        query = Query.boolean_query([*self._filters(search), *_matches(wanted)])
        order = "newness" if search.sort == "newest" or not wanted else None
        start = (search.page - 1) * search.size
        found: Any = self._searcher.search(
            query, search.size, True, order, start, weight_by_field=None if order else "weight"
        )
        addresses = [address for _, address in found.hits]
        crawls, numbers = (self._searcher.fast_field_values(name, addresses) for name in ("crawl", "number"))
        marker, hits = Highlighter(wanted, self._segmenter), []
        for crawl, number in zip(crawls, numbers, strict=True):
            archive = self._archives[int(crawl or 0)]
            with self._lock:
                page = archive.page(int(number or 0))
                gone = archive.fetches_of(page.link)[-1].verdict == Reason.GONE
            title, snippet = marker.mark(page.title or page.url), marker.snippet(page.text, page.title)
            hits.append(Hit(page, archive.name, title, snippet, gone))
        return Results(found.count, hits)

    def _filters(self, search: Search) -> Iterator[tuple[Occur, Query]]:
        if search.crawl and search.crawl not in self.crawls:
            raise UserError(unknown("crawl", search.crawl, self.crawls))
        filters = [Query.term_query(SCHEMA, "crawl", self.crawls.index(search.crawl))] if search.crawl else []
        if search.site:
            filters.append(Query.term_query(SCHEMA, "site", _site(search.site), "basic"))
        elif not search.crawl:  # a copy is not left out where its original is
            filters.append(Query.term_query(SCHEMA, "repeat", 0))
        if search.since or search.until:
            first, last = (day.toordinal() if day else None for day in (search.since, search.until))
            filters.append(Query.range_query(SCHEMA, "published", FieldType.Integer, first, last))
        return ((Occur.Must, Query.const_score_query(query, 0)) for query in filters)


def _inode(archive: Archive) -> int | None:
    """Another one, if the crawl was deleted and made again."""
    path = archive.folder / "crawl.db"
    return path.stat().st_ino if path.exists() else None


def _matches(wanted: list[Phrase]) -> Iterator[tuple[Occur, Query]]:
    for phrase in wanted:
        parts: list[Any] = units(" ".join(phrase))
        inside = (
            Query.phrase_query(SCHEMA, "units", parts)
            if parts[1:]
            else Query.term_query(SCHEMA, "units", parts[0], "freq")
        )
        yield Occur.Must, Query.boost_query(inside, INSIDE_WORDS)
    for word in {word: None for phrase in wanted for word in phrase}:
        yield Occur.Should, Query.term_query(SCHEMA, "text", word, "freq")
        yield Occur.Should, Query.boost_query(Query.term_query(SCHEMA, "title", word, "freq"), TITLE_BOOST)


def _site(typed: str) -> str:
    try:
        return site(typed_url(typed if "://" in typed else f"http://{typed}"))
    except ValueError:
        raise UserError(f"site: {typed!r} is not a host name") from None
