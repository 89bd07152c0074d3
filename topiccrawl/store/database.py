"""crawl.db, the truth about a crawl."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import time_ns
from typing import NamedTuple

import numpy as np
import orjson
import zstandard
from numpy.typing import NDArray

from topiccrawl.frontier.link import Link
from topiccrawl.reasons import LACKS_MEDIA, Reason
from topiccrawl.store.connection import connect, connect_to_read
from topiccrawl.store.history import History, select_histories
from topiccrawl.store.links import LinkTable
from topiccrawl.store.pages import NO_EXTRAS, Extras, StoredPage, select_pages
from topiccrawl.urls import site


class Fetch(NamedTuple):
    """A row of the fetches table."""

    link: int
    attempt: int
    url: str
    fetched_at: str
    status: int
    verdict: str
    detail: str | None = None
    score: float | None = None
    round: int = 0
    changed: bool = False
    validators: str | None = None


_FETCH_COLUMNS = ", ".join(Fetch._fields)
_INSERT_FETCH = f"INSERT OR IGNORE INTO fetches ({_FETCH_COLUMNS}) VALUES ({', '.join('?' * len(Fetch._fields))})"
_IS_NEWEST = """NOT EXISTS (SELECT 1 FROM fetches AS later JOIN pages ON pages.fetch = later.number
                WHERE later.link = fetches.link AND later.attempt > fetches.attempt)"""  # of the page's versions


@dataclass(frozen=True, slots=True)
class Record:
    """All the effects of one request."""

    fetch: Fetch
    links: Sequence[Link]
    line: bytes | None = None
    targets: Sequence[int] = ()
    copy_keys: Sequence[int] = ()
    extras: Extras = NO_EXTRAS


class Database:
    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        self._db = connect_to_read(path) if read_only else connect(path)
        self.links = LinkTable(self._db)
        self._compress = zstandard.ZstdCompressor(level=1).compress

    def close(self) -> None:
        self._db.close()

    @property
    def fault(self) -> str | None:
        """Why nothing more is written, if that is so."""
        return self._db.fault

    def halt(self, cause: str) -> None:
        self._db.halt(cause)

    def commit(self, record: Record) -> None:
        """Apply a record whole or not at all. Applying it again changes nothing."""
        with self._db.transaction():
            cursor = self._db.execute(_INSERT_FETCH, record.fetch)
            if not cursor.rowcount:
                return
            self.links.write(record.links)
            self._write_page(cursor.lastrowid, record)

    def hold(self) -> None:
        """Nothing that is written from now on counts, unless `revising` comes to its end."""
        self._db.is_held = True

    @contextmanager
    def revising(self) -> Iterator[None]:
        """No page is saved until it is given to `revise`."""
        with self._db.transaction():
            self._db.execute("DELETE FROM saved")
            self._db.execute("DELETE FROM copy_keys")
            self._db.execute("REPLACE INTO notes VALUES ('revision', ?)", (self._compress(b"%d" % time_ns()),))
            yield
            if not self.fault:
                self._db.commit()
                self._db.is_held = False

    def revise(self, number: int, record: Record) -> None:
        """A new verdict on the page of an earlier fetch."""
        query = """UPDATE fetches SET verdict = ?, score = ?, detail = coalesce(?, iif(detail = ?, detail, NULL))
                   WHERE number = ?"""
        self._db.execute(query, (record.fetch.verdict, record.fetch.score, record.fetch.detail, LACKS_MEDIA, number))
        self._write_page(number, record)

    def _write_page(self, number: int | None, record: Record) -> None:
        if record.line is None:
            return
        line, extras = self._compress(record.line), self._compress(orjson.dumps(tuple(record.extras)))
        targets = np.array(record.targets, "<i8").tobytes()
        self._db.execute("REPLACE INTO pages VALUES (?, ?, ?, ?)", (number, targets, line, extras))
        if record.fetch.verdict == Reason.SAVED:
            self._db.execute("INSERT INTO saved VALUES (?, ?)", (self.lines_end() + len(record.line), number))
            self._db.executemany(
                "INSERT OR IGNORE INTO copy_keys VALUES (?, ?)", ((key, number) for key in record.copy_keys)
            )

    def note(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return zstandard.decompress(row[0]) if row else None

    def write_note(self, name: str, value: bytes) -> None:
        with self._db.transaction():
            self._db.execute("REPLACE INTO notes VALUES (?, ?)", (name, self._compress(value)))

    def lines_end(self) -> int:
        """The size that pages.jsonl has when it is complete."""
        return int(self._db.execute("SELECT max(line_end) FROM saved").fetchone()[0] or 0)

    def lines_after(self, offset: int) -> Iterator[tuple[int, bytes]]:
        """The saved lines that end past `offset`, each with the place where it ends."""
        query = "SELECT line_end, line FROM saved JOIN pages USING (fetch) WHERE line_end > ? ORDER BY line_end"
        return ((end, zstandard.decompress(line)) for end, line in self._db.execute(query, (offset,)))

    def site_requests(self, first_round: int = 0) -> Counter[str]:
        rows = self._db.execute("SELECT url FROM fetches WHERE status AND round >= ?", (first_round,))
        return Counter(site(url) for (url,) in rows)

    def verdicts(self, first_round: int = 0) -> Counter[str]:
        query = "SELECT verdict, count(*) FROM fetches WHERE round >= ? GROUP BY verdict"
        return Counter(dict(self._db.execute(query, (first_round,))))

    def histories(self) -> list[History]:
        return select_histories(self._db)

    def last_fetches(self, *verdicts: Reason) -> list[Fetch]:
        """Those with one of these verdicts that were their link's last."""
        later = "SELECT 1 FROM fetches AS later WHERE later.link = fetches.link AND later.attempt > fetches.attempt"
        return self._fetches(f"WHERE verdict IN ({', '.join('?' * len(verdicts))}) AND NOT EXISTS ({later})", *verdicts)

    def has_pages(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM pages LIMIT 1").fetchone())

    def fetches_of(self, link: int) -> list[Fetch]:
        return self._fetches("WHERE link = ? ORDER BY attempt", link)

    def by_score(self, verdict: Reason, limit: int, *, best: bool) -> list[StoredPage]:
        query = f"""SELECT number FROM fetches JOIN pages ON fetch = number
                    WHERE verdict = ? AND {_IS_NEWEST} ORDER BY score {"DESC" if best else "ASC"} LIMIT ?"""
        return [self.page(number) for (number,) in self._db.execute(query, (verdict, limit)).fetchall()]

    def page(self, number: int) -> StoredPage:
        return next(select_pages(self._db, "WHERE number = ?", number))

    def page_of(self, link: int) -> StoredPage | None:
        return next(select_pages(self._db, "WHERE link = ? ORDER BY attempt DESC", link), None)

    def is_saved(self, number: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM saved WHERE fetch = ?", (number,)).fetchone())

    def page_numbers(self) -> list[int]:
        return [number for (number,) in self._db.execute("SELECT fetch FROM pages ORDER BY fetch")]

    def fetched_links(self) -> list[int]:
        return [link for (link,) in self._db.execute("SELECT DISTINCT link FROM fetches")]

    def redirects(self) -> list[Fetch]:
        return self._fetches("WHERE verdict = ?", Reason.REDIRECT)

    def sharing_keys(self, keys: Sequence[int], limit: int) -> Iterator[StoredPage]:
        """The saved pages that have the first key, or else the most of the others."""
        query = "SELECT fetch FROM copy_keys WHERE key = ? ORDER BY fetch DESC LIMIT ?"
        shared: Counter[int] = Counter()
        for key in keys:
            shared.update(
                {fetch: len(keys) if key == keys[0] else 1 for (fetch,) in self._db.execute(query, (key, limit))}
            )
        return (self.page(number) for number, _ in shared.most_common(limit))

    def blocked_sites(self) -> list[str]:
        """Those that refused the crawler, or asked for a login, at least as often as they gave a page."""
        query = """SELECT url, CASE WHEN status IN (401, 403, 412) OR verdict = ? THEN 1 ELSE -1 END FROM fetches
                   WHERE (status IN (401, 403, 412) OR score IS NOT NULL) AND verdict NOT IN (?, ?)"""
        balance: dict[str, int] = {}
        for url, weight in self._db.execute(query, (Reason.WALL, Reason.TURNED_AWAY, Reason.ERRAND)):
            balance[site(url)] = balance.get(site(url), 0) + weight
        return [name for name, total in balance.items() if total >= 0]

    def graph(self) -> Iterator[tuple[int, NDArray[np.int64]]]:
        """The links of each page's newest version."""
        query = f"SELECT link, targets FROM pages CROSS JOIN fetches ON fetch = number WHERE {_IS_NEWEST}"
        for link, targets in self._db.execute(query):
            yield link, np.frombuffer(targets, "<i8")

    def _fetches(self, condition: str, *values: object) -> list[Fetch]:
        return [Fetch(*row) for row in self._db.execute(f"SELECT {_FETCH_COLUMNS} FROM fetches {condition}", values)]
