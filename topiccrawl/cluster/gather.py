"""Copies a shared crawl from Redis into an ordinary crawl folder. Done again, it adds what is new."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import zstandard
from redis import Redis

from topiccrawl.cluster import keys
from topiccrawl.cluster.merging import merge
from topiccrawl.cluster.packing import unpack_link, unpack_record
from topiccrawl.cluster.store import page_of
from topiccrawl.duplicates import find_original
from topiccrawl.errors import UserError
from topiccrawl.frontier.link import Link, State
from topiccrawl.reasons import Reason
from topiccrawl.results.terminal import with_progress
from topiccrawl.store.database import Database, Record
from topiccrawl.store.folder import taking
from topiccrawl.store.lines import Lines
from topiccrawl.text.copies import Text

BATCH = 1000


class Gathering:
    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        if not isinstance(identity := redis.hget(keys.NOTES, "shared"), bytes):
            raise UserError("TOPIC_REDIS_URL: that database of Redis holds no crawl")
        self._identity = zstandard.decompress(identity)
        self._done = 0  # records
        self.name: str = orjson.loads(self._identity)["name"]

    @property
    def workers(self) -> int:
        """Those that are running."""
        now = self._redis.time()[0]
        return sum(float(deadline) > now for deadline in self._redis.hvals(keys.WORKERS))

    def into(self, folder: Path) -> dict[str, int]:
        """Returns how many requests had each verdict."""
        with ExitStack() as resources, taking(folder, resources):
            database = resources.enter_context(closing(Database(folder / "crawl.db")))
            self._copy(database, folder)
            Lines(folder / "pages.jsonl", database).close()
            if database.fault:
                raise UserError(database.fault)
            return database.verdicts()

    def delete(self) -> None:
        if self.workers or self._redis.xlen(keys.LOG) != self._done:
            raise UserError("workers are still running, so the crawl was left in Redis")
        self._redis.unlink(*self._redis.scan_iter(f"{keys.PREFIX}*", BATCH))

    def _copy(self, database: Database, folder: Path) -> None:
        """Links first: then each that is marked as fetched has its record, though workers go on meanwhile."""
        if database.note("run") and database.note("shared") != self._identity:
            raise UserError(f"{folder} holds another crawl, or has been crawled on or rescored. Choose another folder")
        database.write_note("shared", self._identity)
        for name, value in self._redis.hscan_iter(keys.NOTES, count=1):
            database.write_note(name.decode(), zstandard.decompress(value))
        for part in range(keys.PARTITIONS):
            mail = self._redis.xrange(keys.inbox(part))  # before the links, into which it may move meanwhile
            links = (_at_rest(unpack_link(row)) for _, row in self._redis.hscan_iter(keys.links(part), count=BATCH))
            while batch := list(islice(links, BATCH)):
                database.links.save(batch)
            _deliver([unpack_link(row) for _, rows in mail for row in rows.values()], database)
        self._done = int(database.note("gathered") or 0)
        for record in with_progress(self._records(), "Gathered", self._redis.xlen(keys.LOG) - self._done):
            database.commit(_unless_duplicate(record, database))
            self._done += 1
        database.write_note("gathered", b"%d" % self._done)

    def _records(self) -> Iterator[Record]:
        last, skipped = "0-0", self._done
        while entries := self._redis.xrange(keys.LOG, f"({last}", "+", BATCH):
            names, last = [entry[b"name"] for _, entry in entries[skipped:]], entries[-1][0].decode()
            skipped = max(skipped - len(entries), 0)
            yield from map(unpack_record, self._redis.hmget(keys.RECORDS, names) if names else ())


def _deliver(arrivals: list[Link], database: Database) -> None:
    known = {link.id: link for link in database.links.find([arrival.id for arrival in arrivals])}
    database.links.save(list(map(_at_rest, merge(arrivals, known, lambda link: link.state != State.DONE))))


def _at_rest(link: Link) -> Link:
    if link.state == State.LEASED or link.reason == Reason.ELSEWHERE:
        link.state, link.reason = State.STORED, None
    return link


def _unless_duplicate(record: Record, database: Database) -> Record:
    """Two workers may have saved two copies in the same instant."""
    if record.fetch.verdict != Reason.SAVED or not record.line:
        return record
    page = page_of(record)
    if original := find_original(database, Text(page.title, page.text), record.copy_keys, record.extras.canonical):
        return replace(record, fetch=record.fetch._replace(verdict=Reason.DUPLICATE, detail=original))
    return record
