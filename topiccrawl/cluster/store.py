"""The store of a worker. Redis gets each change first, and a scratch crawl.db then serves as its index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import orjson
import zstandard

from topiccrawl.cluster import keys
from topiccrawl.cluster.member import Command, Member
from topiccrawl.cluster.packing import pack_link, pack_record, unpack_record
from topiccrawl.frontier.link import LOST, Link
from topiccrawl.reasons import Reason
from topiccrawl.store.connection import Connection
from topiccrawl.store.database import Database, Fetch, Record
from topiccrawl.store.links import LinkTable
from topiccrawl.store.pages import StoredPage
from topiccrawl.urls import site

BATCH = 1000  # links in one command: Lua takes no more than 8,000 words


class SharedLinks(LinkTable):
    def __init__(self, db: Connection, member: Member) -> None:
        super().__init__(db)
        self._member = member
        self.partitions: set[int] = set()  # those whose links this worker has, and may write

    def save(self, links: Sequence[Link]) -> None:
        self._member.apply(self.commands(links))
        super().save(links)

    def skipped(self) -> Counter[str]:
        return Counter({reason: count for reason, count in super().skipped().items() if reason != Reason.ELSEWHERE})

    def commands(self, links: Iterable[Link]) -> Iterator[Command]:
        """A link of another worker's is sent to it. One whose request is only in this worker's memory stays here."""
        groups: defaultdict[tuple[int, bool], list[int | bytes]] = defaultdict(list)
        for link in links:
            if link.request != LOST:
                part = keys.partition(link.host)
                groups[part, part in self.partitions and link.reason != Reason.ELSEWHERE] += link.id, pack_link(link)
        for (part, is_own), words in groups.items():
            head = ("HSET", keys.links(part)) if is_own else ("XADD", keys.inbox(part), "*")
            yield from ((*head, *words[start : start + 2 * BATCH]) for start in range(0, len(words), 2 * BATCH))


class SharedDatabase(Database):
    links: SharedLinks

    def __init__(self, path: Path, member: Member) -> None:
        super().__init__(path)
        self._member, self.links = member, SharedLinks(self._db, member)
        self.held = 0  # requests that have a place in the budget, and no record yet

    @property
    def fault(self) -> str | None:
        return self._member.fault or super().fault

    def commit(self, record: Record) -> None:
        fetch, name = record.fetch, f"{self._member.name}:{record.fetch.link}:{record.fetch.attempt}"
        if self.fault or self._has(fetch):
            return
        commands: list[Command] = [
            ("HSET", keys.RECORDS, name, pack_record(record)),
            ("XADD", keys.LOG, "*", "name", name),
            ("HSET", keys.HELD, self._member.name, self.held),
            ("HINCRBY", keys.VERDICTS, fetch.verdict, 1),
            *self.links.commands(record.links),
        ]
        if fetch.status:
            commands += [("HINCRBY", keys.sites(keys.partition(record.links[0].host)), site(fetch.url), 1)]
            commands += [("HINCRBY", keys.COUNTS, "answered", 1)]
        if record.line is not None:
            commands += [("HINCRBY", keys.COUNTS, "pages", 1)]
            commands += [("HSET", keys.COPIES, key, name) for key in record.copy_keys if fetch.verdict == Reason.SAVED]
        self._member.apply(commands)
        if not self.fault:
            super().commit(record)

    def note(self, name: str) -> bytes | None:
        value = self._member.ask(lambda redis: redis.hget(keys.NOTES, name))
        return zstandard.decompress(value) if isinstance(value, bytes) else None

    def write_note(self, name: str, value: bytes) -> None:
        self._member.apply([("HSET", keys.NOTES, name, self._compress(value))])

    def has_pages(self) -> bool:
        return bool(self._member.ask(lambda redis: redis.hexists(keys.COUNTS, "pages")))

    def sharing_keys(self, copy_keys: Sequence[int], limit: int) -> Iterator[StoredPage]:
        names = self._member.ask(lambda redis: redis.hmget(keys.COPIES, list(map(str, copy_keys)))) or [None]
        shared = Counter(filter(None, [*names[:1] * len(names), *names]))
        for name, _ in shared.most_common(limit):
            if isinstance(data := self._member.ask(lambda redis, name=name: redis.hget(keys.RECORDS, name)), bytes):  # type: ignore[misc]
                yield page_of(unpack_record(data))

    def _has(self, fetch: Fetch) -> bool:
        return any(known.attempt == fetch.attempt for known in self.fetches_of(fetch.link))


def page_of(record: Record) -> StoredPage:
    fetch, line = record.fetch, orjson.loads(record.line or b"{}")
    verdict, score = Reason(fetch.verdict), fetch.score or 0.0
    return StoredPage(
        0, fetch.link, fetch.url, fetch.fetched_at, verdict, score, line, [*record.targets], record.extras, fetch.detail
    )
