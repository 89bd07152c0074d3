"""What the pages that link to a URL say about it, before it is fetched."""

from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from topiccrawl.text.vector import DIMENSIONS, Floats


class Cue(IntEnum):
    """One page's word on one link, from 0 to 1. The order is part of the format of crawl.db."""

    SEEN = 0  # always 1, so its total counts the pages
    PARENT = auto()  # how sure it is that the page is relevant
    ANCHOR = auto()  # keywords in the link's text
    CONTEXT = auto()  # keywords in the text around it
    URL = auto()  # keywords in the URL
    PAGER = auto()
    FEED = auto()  # it leads to a feed or a sitemap
    FRESH = auto()  # a feed gives it a date: 1 for today, and less with age
    PART = auto()  # it is the pager of a relevant page: the next part of an article
    HUB = auto()  # keywords in and around all the links of the page
    TRAIL = auto()  # for a pager: HUB, averaged over the last pages of its list
    MEANING = auto()  # the model's similarity of the link's text to the topic


class Trait(Enum):
    """What a link may have in common with others, as hashed names. The value is the columns that a kind takes."""

    HOST = 0, 1
    SHAPE = 1, 2  # of the URL, without its numbers and its last name
    FOLDER = 2, 3
    BLOCK = 3, 4  # of the template
    ANCHOR_WORDS = 4, 10
    URL_WORDS = 10, 14
    CONTEXT_WORDS = 14, 24
    GROUPS = 24, 32  # one block of one page, for each of the last pages that linked here: its siblings
    NEIGHBOURS = 32, 44  # the links just before and after it in those blocks

    def __init__(self, start: int, stop: int) -> None:
        self.columns, self.width = slice(start, stop), stop - start


TRAIT_COLUMNS = [kind for kind in Trait for _ in range(kind.width)]
REACH = 2  # a link has this many neighbours on each side

NO_EVIDENCE = np.zeros((2, len(Cue)), np.float32).tobytes()
NO_TRAITS = np.zeros(len(TRAIT_COLUMNS), np.int32).tobytes()


def link_name(key: Any) -> Any:
    """What stands for a link or a group among the traits: for a number, or for an array of them."""
    return key % (DIMENSIONS - 1) + 1


def unpack_traits(packed: Sequence[bytes]) -> NDArray[np.int32]:
    return np.frombuffer(b"".join(packed), np.int32).reshape(-1, len(TRAIT_COLUMNS))


def merge_traits(old: NDArray[np.int32], new: NDArray[np.int32]) -> list[bytes]:
    """A link keeps the traits of its first sighting, and the kin of its latest ones."""
    merged = np.where(old[:, :1], old, new)
    for columns, added in ((Trait.GROUPS.columns, 1), (Trait.NEIGHBOURS.columns, 2 * REACH)):
        merged[:, columns.start : columns.start + added] = new[:, columns.start : columns.start + added]
        merged[:, columns.start + added : columns.stop] = old[:, columns.start : columns.stop - added]
    return _packed(merged)


def _packed(rows: NDArray[Any]) -> list[bytes]:
    return list(rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist())


class Evidence:
    """The total and the best of each cue, for many links: `evidence.best[:, Cue.ANCHOR]`."""

    def __init__(self, rows: Floats) -> None:
        self.rows = rows
        self.total, self.best = rows[:, 0], rows[:, 1]

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> Self:
        return cls(np.frombuffer(b"".join(packed), np.float32).reshape(-1, 2, len(Cue)))

    def pack(self) -> list[bytes]:
        return _packed(self.rows.reshape(-1, 2 * len(Cue)))

    def plus(self, cues: Floats) -> "Evidence":
        return Evidence(np.stack([self.total + cues, np.maximum(self.best, cues)], axis=1, dtype=np.float32))

    def mean(self, cue: Cue) -> Floats:
        return self.total[:, cue] / np.maximum(self.total[:, Cue.SEEN], 1)


def noted(cues: dict[Cue, float]) -> bytes:
    """The evidence of one sighting that no analysis has made."""
    row = np.zeros((1, len(Cue)), np.float32)
    row[0, [Cue.SEEN, *cues]] = 1, *cues.values()
    return Evidence.unpack([NO_EVIDENCE]).plus(row).pack()[0]
