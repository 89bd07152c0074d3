"""Which words the pages on a topic use, and which the other pages use."""

import numpy as np
from numpy.typing import NDArray

from topiccrawl.memory import Learner, Memory
from topiccrawl.text.vector import DIMENSIONS, Floats, Vector

RARE = 0.0024  # a word whose mean weight is far below this says nothing either way
PRIOR_PAGES = 2.5  # so that the first pages do not speak for all


class Profile(Learner):
    """The sum of the pages' vectors on each side."""

    def __init__(self) -> None:
        self._sums = np.zeros((2, DIMENSIONS), np.float32)
        self._squared_norms = np.zeros(2)
        self.pages = np.zeros(2)

    def add(self, vector: Vector, on_topic: bool, weight: float = 1.0) -> None:
        side, added = int(on_topic), weight * _unit(vector)
        before = self._sums[side].take(vector.terms)
        self._squared_norms[side] += (2 * before + added) @ added
        self._sums[side].put(vector.terms, before + added)
        self.pages[side] += weight

    def affinity(self, terms: NDArray[np.int32]) -> Floats:
        """For each term, the log of how much more it is used on the topic than off it."""
        off, on = (
            sums.take(terms) / np.float32(pages + PRIOR_PAGES)
            for sums, pages in zip(self._sums, self.pages, strict=True)
        )
        return np.asarray(np.log((on + np.float32(RARE)) / (off + np.float32(RARE))))

    def cosines(self, vector: Vector) -> Floats:
        """The similarity to each side: off the topic, and on it."""
        return np.asarray(self._sums.take(vector.terms, axis=1) @ _unit(vector) / np.sqrt(self._squared_norms + 1e-9))

    @property
    def coherence(self) -> float:
        """The cosine to the pages on the topic that another of them would have. 0 while they are few."""
        pages, squared = self.pages[1], self._squared_norms[1]
        return float((squared - pages) / (pages - 1) / np.sqrt(squared)) if pages > 2 else 0.0

    def memory(self) -> Memory:
        return {"sums": self._sums, "squared_norms": self._squared_norms, "pages": self.pages}

    def restore(self, memory: Memory) -> None:
        self._sums, self._squared_norms, self.pages = memory["sums"], memory["squared_norms"], memory["pages"]


def _unit(vector: Vector) -> Floats:
    """Damped by the square root, so that one repeated word is not the whole page."""
    return np.asarray(np.sqrt(vector.weights / vector.weights.sum()))
