"""A worker's view of a shared crawl."""

import secrets
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson
import zstandard
from filelock import FileLock
from redis import Redis

from topiccrawl import resuming
from topiccrawl.cluster import keys
from topiccrawl.cluster.budget import SharedBudget
from topiccrawl.cluster.connection import connect, without_password
from topiccrawl.cluster.member import Member, Status
from topiccrawl.cluster.packing import Lesson, pack_lesson, unpack_lesson
from topiccrawl.cluster.partitions import Partitions
from topiccrawl.cluster.store import SharedDatabase
from topiccrawl.crawl import Crawl
from topiccrawl.errors import UserError
from topiccrawl.frontier.host import Host
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Outcome
from topiccrawl.options import Options
from topiccrawl.reasons import Reason, Stop
from topiccrawl.store.schema import VERSION
from topiccrawl.topic_input import Job
from topiccrawl.visit import Visit

# At each step a worker learns from at most this many of the latest pages, so its cost does not grow with the cluster.
LESSONS = 10
MAX_REVEALED = 1000  # links in a lesson
RESTS_EVERY = 1.0  # seconds


class SharedCrawl(Crawl):
    """`step` must be called several times a second."""

    database: SharedDatabase
    budget: SharedBudget

    def __init__(self, job: Job, options: Options) -> None:
        if job.refresh or not job.follows_links:
            raise UserError(
                "TOPIC_REDIS_URL: workers share neither a refresh nor the add-on's crawl. "
                "To refresh a shared crawl, gather it and refresh that folder without this setting"
            )
        redis = connect(options.redis_url or "")
        _claim(redis, job, options)
        self._member = Member(redis, job.max_pages)
        self._ended, self._is_ready = "", False
        self._others: list[Status] = []
        self._last_lesson, self._rests_at = "0-0", 0.0
        _clear_scratch(job.out)
        try:
            super().__init__(job.model_copy(update={"out": job.out / f"worker-{self._member.name}"}), options)
        except UserError:
            self._member.leave()
            raise
        self._partitions = Partitions(self, self._member, self.database.links)
        self.limits.is_elsewhere = self._partitions.is_elsewhere
        self.step(0.0)
        self.budget.answered_before = self.budget.answered

    def close(self) -> None:
        self._member.apply(self._partitions.rests())
        super().close()
        self._member.leave()
        shutil.rmtree(self.job.out, ignore_errors=True)
        with suppress(OSError):
            self.job.out.parent.rmdir()

    def plant(self) -> None:
        """Once for all the workers. Until then this one is learning from the examples, and takes no hosts."""
        if not self.database.note("planted"):
            super().plant()
            self.database.write_note("planted", b"1")
        self._is_ready = True

    def stop_reason(self, now: float) -> Stop | None:
        return Stop.HALTED if self.database.fault else Stop(self._ended) if self._ended else None

    def take(self, now: float) -> Visit | None:
        while (visit := super().take(now)) and self._member.book(self.hosts[visit.link.host], only_now=True):
            self.put_back(visit)
        return visit

    def book(self, host: Host) -> float:
        return self._member.book(host, super().book(host))

    def step(self, now: float) -> None:
        self._partitions.hand_on()
        self._partitions.receive()
        is_busy = not self._is_ready or self._partitions.leaving or self.database.held
        reason = self._out_of_links(now)
        idle, known = "" if is_busy else reason or "", len(self.database.links.partitions)
        status = Status(*self.frontier.standing(now), has_work=reason is None)
        if not (view := self._member.report(self.database.held, idle, status, known, is_ready=self._is_ready)):
            return
        answered, self._ended, self._others = self.budget.answered, view.ended, view.others
        self.budget.update(view)
        self.verdicts = Counter(view.verdicts)
        self._partitions.follow(view)
        level, waiting = max((other.level for other in view.others), default=0), sum(o.waiting for o in view.others)
        self.frontier.hear(level, waiting, self.budget.answered - answered, len(view.others) + 1)
        self._learn_from_others()
        if now > self._rests_at:
            self._rests_at = now + RESTS_EVERY
            self._member.apply(self._partitions.rests())

    def _has_work(self, now: float) -> bool:
        return any(other.has_work for other in self._others) or super()._has_work(now)

    def _open_database(self) -> SharedDatabase:
        return SharedDatabase(self.job.out / "crawl.db", self._member)

    def _go_alone(self) -> None:
        """A worker never does."""

    def _open_budget(self) -> SharedBudget:
        return SharedBudget(self._member, self.database)

    def _pass_on(self, visit: Visit, outcome: Outcome, revealed: Sequence[Link]) -> None:
        if self._others and visit.verdict != Reason.FEED and len(revealed) <= MAX_REVEALED:
            score = visit.score if visit.verdict in (Reason.SAVED, Reason.OFF_TOPIC) else None
            lesson = {self._member.name: pack_lesson(Lesson(outcome, revealed, score))}
            self._member.ask(lambda redis: redis.xadd(keys.LESSONS, lesson, maxlen=10 * LESSONS))  # type: ignore[arg-type]

    def _learn_from_others(self) -> None:
        latest: Any = self._member.ask(
            lambda redis: redis.xrevrange(keys.LESSONS, "+", f"({self._last_lesson}", LESSONS)
        )
        for number, entry in reversed(latest or []):
            self._last_lesson, ((author, data),) = number.decode(), entry.items()
            if author.decode() != self._member.name:
                outcome, revealed, score = unpack_lesson(data)
                if outcome.page and score is not None:
                    self.relevance.learn(outcome.page, score)
                self.frontier.learn(outcome, list(revealed))


def _claim(redis: Redis, job: Job, options: Options) -> None:
    """The first worker says what the crawl is. Any other must agree."""
    run = resuming.describe(job, options)
    identity = orjson.dumps({"name": job.topic.name, "id": secrets.token_hex(8), "format": VERSION})
    steps = redis.pipeline()
    for name, value in {"run": run, "shared": identity}.items():
        steps.hsetnx(keys.NOTES, name, zstandard.compress(value))
    steps.hmget(keys.NOTES, ["run", "shared"])
    agreed, known = map(zstandard.decompress, steps.execute()[-1])
    where, held = without_password(options.redis_url or ""), orjson.loads(known)
    if held["format"] != VERSION:
        raise UserError(f"the crawl at {where} has format {held['format']}, and this release has {VERSION}")
    if changes := resuming.differences(agreed, run):
        raise UserError(
            f"{where} holds the crawl {held['name']!r}, and this worker has another topic: "
            f"{'; '.join(changes.values())}. Give every worker the same, or use another database: end the URL with /1"
        )


def _clear_scratch(folder: Path) -> None:
    """What killed workers have left."""
    for lock in folder.glob("worker-*/crawl.lock"):
        with suppress(OSError):
            if lock.with_name("crawl.db").exists():
                with FileLock(lock, blocking=False):
                    shutil.rmtree(lock.parent)
