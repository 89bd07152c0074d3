"""The pages that were read, as crawl.db gives them back."""

from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import Any, NamedTuple

import numpy as np
import orjson
import zstandard

from topiccrawl.reasons import LACKS_MEDIA, Reason


class Extras(NamedTuple):
    """What a page's line does not hold, and `explain` and `rescore` need."""

    anchors: list[str]  # of its links
    canonical: str | None
    parts: dict[str, float]  # of its score
    bars: Sequence[str]  # its kind and its noindex, which the verdict does not show at a threshold of 0


NO_EXTRAS = Extras([], None, {}, [])


class StoredPage(NamedTuple):
    number: int  # of its fetch
    link: int
    url: str
    fetched_at: str
    verdict: Reason
    score: float
    line: dict[str, Any]
    targets: list[int]
    extras: Extras
    detail: str | None  # of its fetch

    @property
    def title(self) -> str:
        return str(self.line.get("title") or "")

    @property
    def text(self) -> str:
        return str(self.line.get("text") or "")

    @property
    def lacks_media(self) -> bool:
        return self.verdict == Reason.SAVED and self.detail == LACKS_MEDIA


def select_pages(db: Connection, condition: str, *values: object) -> Iterator[StoredPage]:
    query = """SELECT number, link, url, fetched_at, verdict, score, line, targets, extras, detail
               FROM fetches JOIN pages ON fetch = number"""
    rows = db.execute(f"{query} {condition}", values)
    for number, link, url, time, verdict, score, line, targets, extras, detail in rows:
        line, extras = (orjson.loads(zstandard.decompress(packed)) for packed in (line, extras))
        ids = np.frombuffer(targets, "<i8").tolist()
        yield StoredPage(number, link, url, time, Reason(verdict), score or 0.0, line, ids, Extras(*extras), detail)
