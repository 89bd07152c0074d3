"""What the pages that link to a URL say about it, before it is fetched."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Self

import numpy as np

from topiccrawl.text.vector import Floats


class Cue(IntEnum):
    """One page's word on one link, from 0 to 1. The order is part of the format of crawl.db."""

    SEEN = 0  # always 1, so its total counts the pages
    PARENT = auto()  # how sure it is that the page is relevant
    ANCHOR = auto()  # keywords in the link's text
    CONTEXT = auto()  # keywords in the text around it
    URL = auto()  # keywords in the URL
    PAGER = auto()


NO_EVIDENCE = np.zeros((2, len(Cue)), np.float32).tobytes()


class Evidence:
    """The total and the best of each cue, for many links: `evidence.best[:, Cue.ANCHOR]`."""

    def __init__(self, rows: Floats) -> None:
        self._rows = rows
        self.total, self.best = rows[:, 0], rows[:, 1]

    @classmethod
    def unpack(cls, packed: Sequence[bytes]) -> Self:
        return cls(np.frombuffer(b"".join(packed), np.float32).reshape(-1, 2, len(Cue)))

    def pack(self) -> list[bytes]:
        return [row.tobytes() for row in self._rows]

    def plus(self, cues: Floats) -> "Evidence":
        return Evidence(np.stack([self.total + cues, np.maximum(self.best, cues)], axis=1, dtype=np.float32))

    def mean(self, cue: Cue) -> Floats:
        return self.total[:, cue] / np.maximum(self.total[:, Cue.SEEN], 1)
