"""The tantivy index of one crawl or several. It only follows crawl.db, and may be deleted at any time."""

import atexit
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from math import log
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import orjson
import tantivy
from filelock import FileLock

from topiccrawl.duplicates import find_original
from topiccrawl.errors import UserError
from topiccrawl.pagerank import pagerank
from topiccrawl.results.terminal import with_progress
from topiccrawl.search.query import units
from topiccrawl.store.archive import Archive
from topiccrawl.store.pages import StoredPage
from topiccrawl.text import copies
from topiccrawl.text.words import Segmenter
from topiccrawl.urls import digest, site, url_id

VERSION = 2
DAMPING = 0.85
# BM25 is multiplied by 1, plus these shares of the topic score and of the PageRank, each from 0 to 1.
SCORE_WEIGHT, RANK_WEIGHT = 0.5, 0.5
# A page keeps the PageRank that it had when it was indexed, so a crawl that has grown this much is indexed anew.
REGROWTH = 4
# A few new pages count as average, or following a crawl would rank all of it every few seconds.
RANKED_A_PAGE = 100
BATCH = 10_000  # pages between commits: an interrupted job goes on from there
HEAP = 100_000_000


def _schema() -> tantivy.Schema:
    fields = tantivy.SchemaBuilder()
    fields.add_text_field("units", tokenizer_name="whitespace")
    for name in ("title", "text"):
        fields.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in ("site", "page"):
        fields.add_text_field(name, tokenizer_name="raw", index_option="basic")
    for name in ("crawl", "number", "published", "newness", "repeat"):
        fields.add_integer_field(name, indexed=name in ("crawl", "repeat"), fast=True)
    fields.add_float_field("weight", fast=True)
    return fields.build()


SCHEMA = _schema()


def updated_index(archives: Sequence[Archive], segmenter: Segmenter) -> tantivy.Searcher:
    """Kept in the folder `search` of the first crawl, or in a temporary one if that cannot be written."""
    first = archives[0].folder
    root = first / "search" if os.access(first, os.W_OK) else _temporary_folder()
    family = _name([str(archive.folder.resolve()) for archive in archives[1:]])
    folder = root / f"{family}-{_name([VERSION, *map(_edition, archives)])}"
    try:
        root.mkdir(exist_ok=True)
        with FileLock(root / f"{family}.lock"):
            for outdated in set(root.glob(f"{family}-*")) - {folder}:
                shutil.rmtree(outdated)
            folder.mkdir(exist_ok=True)
            index = tantivy.Index(SCHEMA, str(folder))
            index.config_reader("manual")
            for number in range(len(archives)):
                _add_new_pages(index, archives, number, segmenter)
            return index.searcher()
    except (OSError, ValueError) as error:
        raise UserError(f"cannot keep the index in {root}: {error}. That folder can be deleted") from None


def _add_new_pages(index: tantivy.Index, archives: Sequence[Archive], crawl: int, segmenter: Segmenter) -> None:
    archive, reached = archives[crawl], _last_indexed(index, crawl)
    if not (numbers := archive.saved_after(reached)):
        return
    ranks = _ranks(archive) if len(numbers) * RANKED_A_PAGE >= reached else {}
    others = {
        number: other for number, other in enumerate(archives) if number != crawl and _last_indexed(index, number)
    }
    searcher, writer = index.searcher(), index.writer(HEAP, 1)
    for done, number in enumerate(with_progress(numbers, "Indexed", len(numbers)), 1):
        page = archive.page(number)
        title, text = segmenter.cut(page.title), segmenter.cut(page.text)
        weight = 1 + SCORE_WEIGHT * page.score + RANK_WEIGHT * ranks.get(page.link, 0.5)
        fields = {
            "units": " ".join(units(f"{title}|{text}")),
            "title": title,
            "text": text,
            "site": site(page.url),
            "page": f"{crawl} {page.link}",
            "crawl": crawl,
            "number": number,
            "newness": int(datetime.fromisoformat(page.fetched_at).timestamp()) * 2**24 + number % 2**24,
            "repeat": int(_repeats(page, others, searcher)),
            "weight": 2**weight - 2,  # tantivy multiplies by log2(2 + this)
        }
        with suppress(ValueError):
            fields["published"] = date.fromisoformat(str(page.line.get("published"))[:10]).toordinal()
        if page.line.get("version", 1) != 1:
            writer.delete_documents_by_term("page", fields["page"])
        writer.add_document(tantivy.Document.from_dict(fields, SCHEMA))
        if done % BATCH == 0 or done == len(numbers):
            writer.commit()
    writer.wait_merging_threads()
    index.reload()


def _repeats(page: StoredPage, others: dict[int, Archive], searcher: tantivy.Searcher) -> bool:
    """Whether the page, or a copy of it, is already shown for another crawl."""
    text = copies.Text(page.title, page.text)
    keys = copies.keys(text) if others else []
    for crawl, other in others.items():
        original = find_original(other, text, keys, page.extras.canonical)
        for link in (page.link, *([url_id(original)] if original else [])):
            twins = searcher.search(tantivy.Query.term_query(SCHEMA, "page", f"{crawl} {link}", "basic"), 1).hits
            if 0 in searcher.fast_field_values("repeat", [address for _, address in twins]):
                return True
    return False


def _ranks(archive: Archive) -> dict[int, float]:
    """Among the pages that were read. An average page has 0.5."""
    pages = np.sort(archive.fetched_links())
    sources, targets = [], []
    for link, keys in archive.graph():
        places = pages.searchsorted(keys)
        targets.append(places[pages.take(places, mode="clip") == keys])
        sources.append(np.full(len(targets[-1]), pages.searchsorted(link)))
    ranks = len(pages) * pagerank(np.concatenate(sources), np.concatenate(targets), len(pages), DAMPING)
    return dict(zip(pages.tolist(), (ranks / (1 + ranks)).tolist(), strict=True))


def _last_indexed(index: tantivy.Index, crawl: int) -> int:
    hits = index.searcher().search(tantivy.Query.term_query(SCHEMA, "crawl", crawl), 1, False, "number").hits
    return int(hits[0][0]) if hits else 0


def _edition(archive: Archive) -> list[object]:
    """Changes when the pages that are indexed are no longer right."""
    size = int(log(archive.lines_end() + 1, REGROWTH))
    return [archive.span()[0], (archive.note("revision") or b"").decode(), archive.topic.dictionary, size]


def _name(value: object) -> str:
    return f"{digest(orjson.dumps(value)) % 2**48:012x}"


@cache
def _temporary_folder() -> Path:
    folder = mkdtemp(prefix="topiccrawl-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)
