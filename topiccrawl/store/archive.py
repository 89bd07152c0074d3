"""A crawl's folder, opened for reading only. The crawl may be running."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from topiccrawl.errors import UserError, unknown
from topiccrawl.frontier.link import REFRESH_BOOST, SEED_BOOST, State
from topiccrawl.store.database import Database
from topiccrawl.topic import Topic

OUTPUT = Path("output")
_PRIORITY = f"(priority - (priority > {REFRESH_BOOST} AND priority < {SEED_BOOST}))"  # without a refresh's boost


def find_crawl(name: str) -> Path:
    """The folder of a crawl that is given by its name, its folder, or a file in that."""
    path = Path(name).expanduser()
    for folder in (OUTPUT / name, path, *([path.parent] if path.name in ("crawl.db", "pages.jsonl") else [])):
        if (folder / "crawl.db").is_file():
            return folder
    if known := [db.parent.name for db in OUTPUT.glob("*/crawl.db")]:
        raise UserError(unknown("crawl", name, known))
    raise UserError(f"there is no crawl.db in {OUTPUT / name} or in {name}. Give a crawl's name or its folder")


class Answer(NamedTuple):
    number: int
    link: int
    host: str
    verdict: str
    score: float | None
    depth: int
    priority: float  # when it was chosen


class Archive(Database):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "crawl.db", read_only=True)
        self.folder, self.name = folder, folder.resolve().name

    @cached_property
    def run(self) -> dict[str, Any]:
        """The topic and the settings of the last run."""
        if not (run := self.note("run")):
            raise UserError(f"the crawl in {self.folder} has not begun")
        return dict(orjson.loads(run))

    @cached_property
    def topic(self) -> Topic:
        """Without its seeds."""
        return Topic.model_validate(
            {key: self.run[key] for key in Topic.model_fields.keys() & self.run.keys() - {"seeds"}}
        )

    @cached_property
    def scoring(self) -> dict[str, Any]:
        """The `keywords` and the `threshold` that the last run came to."""
        return dict(orjson.loads(self.note("scoring") or b'{"keywords": {}, "threshold": 0.5}'))

    @cached_property
    def typed(self) -> dict[str, Any]:
        """The `arguments` and the `settings` that the user gave the last run."""
        return dict(orjson.loads(self.note("typed") or b'{"arguments": {}, "settings": {}}'))

    def let_go(self) -> None:
        """See each change from now on. A reader that holds one moment for long makes a running crawl's log grow."""
        self._db.commit()

    def saved_after(self, number: int) -> list[int]:
        """The numbers of the fetches, in the order in which they were saved."""
        return [row[0] for row in self._db.execute("SELECT fetch FROM saved WHERE fetch > ? ORDER BY fetch", (number,))]

    def answers(self) -> list[Answer]:
        query = f"""SELECT number, link, host, verdict, score, depth, {_PRIORITY} FROM fetches JOIN links ON link = id
                   WHERE status ORDER BY number"""
        return list(map(Answer._make, self._db.execute(query)))

    def waiting(self) -> Iterator[tuple[float, int]]:
        """How many links wait at each priority, to three places."""
        # The many on disk are counted from their index alone. Revisits are no new pages, and wait in memory.
        for condition in (f"state = {State.STORED}", f"state = {State.LEASED} AND NOT due"):
            query = (
                f"SELECT CAST({_PRIORITY} * 1000 + 0.5 AS INT) AS p, count(*) FROM links WHERE {condition} GROUP BY p"
            )
            yield from ((thousandths / 1000, count) for thousandths, count in self._db.execute(query))

    def span(self) -> tuple[str | None, str | None]:
        """When the first and the last request were made."""
        first, last = (self._fetches(f"ORDER BY number {order} LIMIT 1") for order in ("", "DESC"))
        return (first[0].fetched_at, last[0].fetched_at) if first else (None, None)
