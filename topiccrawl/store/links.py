"""The links table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter

import orjson

from topiccrawl.frontier.link import Link, Rank, State
from topiccrawl.reasons import Reason
from topiccrawl.store.connection import Connection

_COLUMNS = [field.name for field in fields(Link)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM links"
_WRITE = f"""INSERT INTO links ({", ".join(_COLUMNS)}) VALUES ({", ".join("?" * len(_COLUMNS))})
             ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _COLUMNS[1:])}"""
_row = attrgetter(*_COLUMNS)


class LinkTable:
    def __init__(self, db: Connection) -> None:
        self._db = db

    def write(self, links: Iterable[Link]) -> None:
        """As part of the caller's transaction."""
        self._db.executemany(_WRITE, map(_row, links))

    def save(self, links: Sequence[Link]) -> None:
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
        rows = self._db.execute(
            f"SELECT host, max(priority), found FROM links WHERE state = {State.STORED} GROUP BY host"
        )
        return {host: (-priority, found) for host, priority, found in rows}

    def seeds(self) -> list[Link]:
        return self._select("WHERE parent_url IS NULL ORDER BY found")

    def skipped(self) -> Counter[str]:
        rows = self._db.execute("SELECT reason, count(*) FROM links WHERE reason IS NOT NULL GROUP BY reason")
        return Counter(dict(rows))

    def reconsider_skipped(self) -> None:
        with self._db.transaction():
            self._db.execute(
                f"UPDATE links SET state = {State.STORED}, reason = NULL WHERE state = {State.SKIPPED} AND reason != ?",
                (Reason.NOFOLLOW,),
            )

    def reopen_seeds(self) -> None:
        with self._db.transaction():
            self._db.execute(f"UPDATE links SET state = {State.LEASED}, reason = NULL WHERE parent_url IS NULL")

    def _select(self, condition: str, *values: object) -> list[Link]:
        return [Link(*row) for row in self._db.execute(f"{_SELECT} {condition}", values)]
