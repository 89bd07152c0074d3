"""PageRank over the graph seen so far."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Graph, Outcome, Strategy
from topiccrawl.options import Options
from topiccrawl.text.vector import Floats
from topiccrawl.topic_input import Job

# A large graph is ranked again when it has grown by this share, which keeps the cost of a page constant.
GROWTH = 0.05
TOLERANCE = 1e-6


def pagerank(sources: NDArray[np.integer], targets: NDArray[np.integer], size: int, damping: float) -> Floats:
    """Ranks that add up to 1. A page with no known links gives its rank to all pages alike."""
    degrees = np.bincount(sources, minlength=size)
    ranks = np.full(size, 1 / size)
    while True:
        passed = damping * np.bincount(targets, (ranks / np.maximum(degrees, 1))[sources], size)
        previous, ranks = ranks, passed + (1 - passed.sum()) / size
        if np.abs(ranks - previous).sum() < TOLERANCE:
            return np.asarray(ranks)


class PageRank(Strategy):
    def __init__(self, job: Job, options: Options) -> None:
        super().__init__(job, options)
        self._sources, self._targets = array("q"), array("q")
        self._ranked_edges = 0
        self._ids: NDArray[np.int64] = np.zeros(1, np.int64)  # sorted
        self._priorities: Floats = np.zeros(1)
        self._lowest = 0.0

    def resume(self, graph: Graph) -> None:
        for source, targets in graph:
            self._add(source, targets.tolist())
        self._update()

    def learn(self, outcome: Outcome, revealed: Sequence[Link]) -> bool:
        if outcome.page:
            self._add(outcome.link.id, outcome.page.links.ids)
        return self._update()

    def rank(self, links: Sequence[Link]) -> Floats:
        """A link that is newer than the last ranking counts as the lowest page."""
        ids = np.array([link.id for link in links])
        places = np.searchsorted(self._ids, ids).clip(max=len(self._ids) - 1)
        return np.where(self._ids[places] == ids, self._priorities[places], self._lowest)

    def _add(self, source: int, targets: list[int]) -> None:
        self._sources.extend([source] * len(targets))
        self._targets.extend(targets)

    def _update(self) -> bool:
        edges = len(self._sources)
        if edges <= self._ranked_edges * (1 + GROWTH):
            return False
        self._ranked_edges = edges
        self._ids, nodes = np.unique(np.concatenate([self._sources, self._targets]), return_inverse=True)
        size = len(self._ids)
        ranks = size * pagerank(nodes[:edges], nodes[edges:], size, self.options.pagerank_damping)
        self._priorities = ranks / (1 + ranks)  # an average page has 0.5
        self._lowest = float(self._priorities.min())
        return True
