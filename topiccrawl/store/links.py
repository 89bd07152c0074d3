"""The links table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

import orjson

from topiccrawl.frontier.link import Link, Rank, State
from topiccrawl.reasons import Reason
from topiccrawl.store.connection import Connection

COLUMNS = [field.name for field in fields(Link)]
_SELECT = f"SELECT {', '.join(COLUMNS)} FROM links"
_WRITE = f"""INSERT INTO links ({", ".join(COLUMNS)}) VALUES ({", ".join("?" * len(COLUMNS))})
             ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in COLUMNS[1:])}"""
_row = attrgetter(*COLUMNS)


class LinkTable:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def write(self, links: Iterable[Link]) -> None:
        """As part of the caller's transaction."""
        self._db.executemany(_WRITE, map(_row, links))

    def save(self, links: Sequence[Link]) -> None:
        self.move(links)

    def move(self, links: Sequence[Link]) -> None:
        """Between memory and disk. Unlike `save`, it is no news to the other workers of a shared crawl."""
        if links:
            with self._db.transaction():
                self.write(links)

    def find(self, ids: Sequence[int]) -> list[Link]:
        return self._select("WHERE id IN (SELECT value FROM json_each(?))", orjson.dumps(ids).decode()) if ids else []

    def leased(self) -> list[Link]:
        return self._select(f"WHERE state = {State.LEASED}")

    def stored(self, host: str, limit: int) -> list[Link]:
        """The best of a host's links that wait on disk."""
        return self._select(
            f"WHERE state = {State.STORED} AND host = ? ORDER BY priority DESC, found LIMIT ?", host, limit
        )

    def best_stored(self) -> dict[str, Rank]:
        """Of each host. It steps from one host to the next in the index, which GROUP BY would read whole."""
        query = f"""SELECT host, priority, found FROM links WHERE state = {State.STORED} AND host > ?
                    ORDER BY host, priority DESC, found LIMIT 1"""
        best, host = {}, ""
        while row := self._db.execute(query, (host,)).fetchone():
            host, priority, found = row
            best[host] = -priority, found
        return best

    def seeds(self) -> list[Link]:
        return self._select("WHERE parent_url IS NULL ORDER BY found")

    def skipped(self) -> Counter[str]:
        rows = self._db.execute("SELECT reason, count(*) FROM links WHERE reason IS NOT NULL GROUP BY reason")
        return Counter(dict(rows))

    def reconsider_skipped(self, only: Reason | None = None) -> None:
        self._update(
            f"state = {State.STORED}, reason = NULL",
            f"state = {State.SKIPPED} AND reason {'=' if only else '!='} ?",
            only or Reason.NOFOLLOW,
        )

    def reopen(self, ids: Sequence[int]) -> None:
        condition = f"state = {State.DONE} AND id IN (SELECT value FROM json_each(?))"
        self._update(f"state = {State.STORED}", condition, orjson.dumps(ids).decode())

    def forget_revisits(self, below: float) -> None:
        """Those that an earlier refresh has planned and not made. A list that it was reading on is still due."""
        condition = f"id IN (SELECT link FROM fetches) AND due > 0 AND (due < ? OR state = {State.SKIPPED})"
        self._update(f"state = {State.DONE}, reason = NULL, due = 0", condition, below)

    def reopen_seeds(self) -> None:
        self._update(f"state = {State.LEASED}, reason = NULL", "parent_url IS NULL")

    def _update(self, change: str, condition: str, *values: object) -> None:
        with self._db.transaction():
            self._db.execute(f"UPDATE links SET {change} WHERE {condition}", values)

    def _select(self, condition: str, *values: object) -> list[Link]:
        return [Link(*row) for row in self._db.execute(f"{_SELECT} {condition}", values)]
