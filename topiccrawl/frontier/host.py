"""One host: its robots.txt, its health, and how long it rests."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf

from topiccrawl.frontier.link import Rank
from topiccrawl.reasons import Reason

MAX_BACKOFF = 30.0
# A host that has never answered is probably gone. It is waited for only this long, and asked ever more rarely.
STRANGER_WAIT = 30.0
STRANGER_MAX_BACKOFF = 3600.0
# After "too many requests" the delay doubles, and each good answer takes a tenth of that back.
MIN_PENALTY, MAX_PENALTY, RECOVERY = 0.25, 60.0, 0.9
# A host is under strain when its answers take this long, and this many times its own best.
SLOW_SECONDS, SLOW_FACTOR = 0.5, 4.0
# A page keeps its place among a host's requests until it is analysed, so that the next link is chosen with what it
# showed. The better the crawl knows the host, the more pages may give up their place as soon as they are downloaded.
ANSWERS_A_PAGE_AHEAD, MAX_AHEAD = 60, 12


@dataclass(slots=True, eq=False)
class Host:
    name: str
    delay: float
    concurrency: int

    rank: Rank | None = None  # of its best link
    flying: dict[int, float] = field(default_factory=dict)  # the priority of each link that is being fetched
    landed: frozenset[int] = frozenset()  # those of them that are downloaded, and are being analysed
    paused: bool = False  # until one of those is done
    next_at: float = 0.0
    asleep: bool = False

    allows: Callable[[str], bool] | None = None  # its robots.txt, once read
    rules_expire: float = 0.0
    crawl_delay: float = 0.0
    sitemaps: Sequence[str] = ()  # that it names, until they are queued
    refusal: Reason | None = None  # for all of its links

    has_paid: bool = False  # with a relevant page, in this run
    answers: int = 0
    well_at: float = 0.0  # when the last request that it answered well was sent
    failures: int = 0  # in a row
    failing_since: float = 0.0
    trouble: str = ""  # the last failure, in words
    penalty: float = 0.0
    latency: float = 0.0  # a moving average
    best_latency: float = inf

    @property
    def is_free(self) -> bool:
        """Only a host that has shown itself well gets several requests at a time."""
        is_well = self.answers and not (self.failures or self.penalty or self.crawl_delay or self._is_strained)
        ahead = min(len(self.landed), self.answers // ANSWERS_A_PAGE_AHEAD, MAX_AHEAD)
        return not self.paused and len(self.flying) - ahead < (self.concurrency if is_well else 1)

    @property
    def _is_strained(self) -> bool:
        return self.latency > max(SLOW_SECONDS, SLOW_FACTOR * self.best_latency)

    @property
    def gap(self) -> float:
        """The least time between two requests."""
        return max(self.delay, self.crawl_delay, self.penalty)

    def forbids(self, url: str, now: float) -> bool:
        return bool(self.allows and now < self.rules_expire and not self.allows(url))

    def rest(self, until: float) -> None:
        self.next_at = max(self.next_at, until)

    def book(self, now: float) -> float:
        """Take the next turn, for a request that skips the frontier. Returns the seconds until then."""
        turn = max(now, self.next_at)
        self.rest(turn + self.gap)
        return turn - now

    def succeed(self, latency: float, now: float) -> None:
        self.latency = latency if not self.answers else 0.7 * self.latency + 0.3 * latency
        self.best_latency = min(self.best_latency, self.latency)
        self.answers, self.failures, self.well_at = self.answers + 1, 0, max(self.well_at, now - latency)
        self.penalty = RECOVERY * self.penalty if self.penalty > MIN_PENALTY / 5 else 0.0
        self.rest(now + max(self.crawl_delay, self.penalty, self.latency if self._is_strained else 0.0))

    def fail(self, trouble: str, now: float, *, for_good: bool = False) -> None:
        if not self.failures:
            self.failing_since = now
        self.failures += 1
        self.trouble = trouble
        backoff = min(2.0 ** min(self.failures - 2, 20), MAX_BACKOFF if self.answers else STRANGER_MAX_BACKOFF)
        self.rest(inf if for_good else now + max(backoff, self.crawl_delay))

    def slow_down(self) -> None:
        self.penalty = min(max(2 * self.penalty, 2 * self.delay, MIN_PENALTY), MAX_PENALTY)

    def is_lost(self, now: float, patience: float) -> bool:
        """It has failed for so long, or must rest for so long, that the crawl does not go on for its sake."""
        wait = patience if self.answers else min(patience, STRANGER_WAIT)
        if self.failures and now - self.failing_since >= wait:
            return True
        return self.next_at - now > max(patience, self.delay, MAX_PENALTY)
