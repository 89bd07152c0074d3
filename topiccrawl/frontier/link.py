"""A link is a row, not a Request: most are never fetched."""

from dataclasses import dataclass
from enum import IntEnum

from topiccrawl.evidence import NO_EVIDENCE, NO_TRAITS

REFRESH_BOOST = 1  # revisits and new links go ahead of what the first crawl left waiting
SEED_BOOST = 2  # ahead of any link that a strategy ranks

LOST = b""
"""In place of a request that JSON cannot hold, and that therefore waits in memory."""

Rank = tuple[float, int]
"""Sorts best first: by priority, then by the order of discovery."""


class State(IntEnum):
    STORED = 0  # waits on disk
    LEASED = 1  # waits in a crawler's memory, or is being fetched; after a crash it waits again
    SKIPPED = 2  # refused by a limit; a better path to it, or other limits, may bring it back
    DONE = 3


@dataclass(slots=True, eq=False)
class Link:
    id: int
    url: str
    host: str
    found: int  # the order of discovery
    state: int = State.SKIPPED
    reason: str | None = None  # why it is skipped
    depth: int = 0
    tunnel: int = 0  # fruitless pages in a row on the best path to it
    parent_url: str | None = None
    anchor: str = ""
    priority: float = 0.0  # the strategy's, from 0 to 1, plus the boost
    boost: int = 0  # Scrapy's Request.priority, which seeds and redirects have
    attempts: int = 0
    evidence: bytes = NO_EVIDENCE
    branch: int = 0  # see traps.py
    traits: bytes = NO_TRAITS
    request: bytes | None = None  # as JSON, if a spider yielded it
    due: float = 0.0  # while it waits to be fetched again: its priority, in place of the strategy's

    @property
    def rank(self) -> Rank:
        return -self.priority, self.found

    @property
    def is_seed(self) -> bool:
        return self.parent_url is None
