"""One worker's place among the others."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from threading import Event, Thread
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import orjson
from redis import Redis, RedisError

from topiccrawl.cluster import scripts
from topiccrawl.cluster.keys import PARTITIONS
from topiccrawl.frontier.host import Host

SILENCE = 10.0  # seconds after which a worker is taken for dead
BEAT = 1.0

Command = Sequence[str | bytes | int | float]
T = TypeVar("T")


class Status(NamedTuple):
    """What a worker tells the others, so that they do not spend the budget on much poorer links than it has."""

    level: float  # the priority of its good links
    waiting: int
    has_work: bool  # on a host that answers


class View(NamedTuple):
    partitions: set[int]  # this worker's
    share: int  # how many it should have
    ended: str  # a Stop, once all the work is done
    others: list[Status]
    verdicts: dict[str, int]
    limit: int
    answered: int
    held: int  # the others' requests that are not recorded yet


class Member:
    """After a fault it asks Redis nothing more, and its methods return None."""

    def __init__(self, redis: Redis, max_pages: int) -> None:
        self.name, self._redis = secrets.token_hex(6), redis
        self.fault: str | None = None
        self._calls, self._left = 0, Event()
        self._script = cache(redis.register_script)
        self._run(scripts.JOIN, max_pages)
        # In a thread, as taking over a large partition keeps the crawl busy for longer than SILENCE.
        Thread(target=self._keep_beating, daemon=True).start()

    def ask(self, question: Callable[[Redis], T]) -> T | None:
        if self.fault:
            return None
        try:
            return question(self._redis)
        except RedisError as error:
            self.fault = _describe(error)
            return None

    def apply(self, commands: Iterable[Command]) -> None:
        """All of them or none, and once."""
        if words := [word for command in commands for word in (len(command), *command)]:
            self._calls += 1
            self._run(scripts.APPLY, self._calls, *words)

    def reserve(self, requests: int) -> bool:
        return bool(self._run(scripts.RESERVE, requests))

    def book(self, host: Host, earliest: float = 0.0, *, only_now: bool = False) -> float:
        """Take the host's next turn among all the workers, unless `only_now` and it is later. Returns the wait."""
        if not (gap := int(1000 * host.gap)):
            return earliest
        wait: float = (self._run(scripts.BOOK, host.name, int(1000 * earliest), gap, int(only_now)) or 0) / 1000
        host.rest(monotonic() + wait + (0.0 if wait and only_now else host.gap))
        return max(wait, earliest)

    def report(self, held: int, idle: str, status: Status, known: int, *, is_ready: bool) -> View | None:
        """`known` is the number of partitions that the worker knows that it has."""
        reply = self._run(scripts.REPORT, held, idle, orjson.dumps(tuple(status)), PARTITIONS, int(is_ready), known)
        if reply is None:
            return None
        view = orjson.loads(reply)  # Lua's empty table may come as a list or as an object
        return View(**view)._replace(
            partitions=set(view["partitions"]),
            others=[Status(*orjson.loads(other)) for other in dict(view["others"]).values()],
            verdicts={verdict: int(count) for verdict, count in dict(view["verdicts"]).items()},
        )

    def leave(self) -> None:
        self._left.set()
        self._run(scripts.LEAVE)

    def _run(self, script: str, *arguments: Any) -> Any:
        return self.ask(lambda _: self._script(script)(args=[self.name, *arguments]))

    def _keep_beating(self) -> None:
        while not self.fault:
            with suppress(RedisError):  # the crawl's next call meets the same
                self._script(scripts.BEAT)(args=[self.name, SILENCE])
            if self._left.wait(BEAT):
                return


def _describe(error: RedisError) -> str:
    if "DISMISSED" in str(error):
        return (
            f"this worker was silent for {SILENCE:g} seconds and its hosts have passed to the others, "
            "or Redis has lost data. The same command joins the crawl again"
        )
    return f"Redis failed: {str(error).rstrip('.')}. When it works again, the same command continues the crawl"
