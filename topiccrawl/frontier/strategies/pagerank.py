"""PageRank over the graph seen so far."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Graph, Outcome, Strategy
from topiccrawl.options import Options
from topiccrawl.pagerank import page_weights
from topiccrawl.text.vector import Floats
from topiccrawl.topic_input import Job

# A large graph is ranked again when it has grown by this share, which keeps the cost of a page constant.
GROWTH = 0.05

_EDGE = np.dtype([("source", "<u4"), ("target", "<u4")])  # the page's number, and the link's name


def _names(ids: ArrayLike) -> NDArray[np.uint32]:
    """Half of each id. Among two million links, one in 2,000 then shares its rank with another."""
    return np.asarray(ids, np.int64).astype(np.uint32)


class PageRank(Strategy):
    def __init__(self, job: Job, options: Options) -> None:
        super().__init__(job, options)
        self._pages, self._degrees = array("I"), array("I")
        self._edges = bytearray()  # of _EDGE
        self._ranked_size = 0
        self._names: NDArray[np.uint32] = np.zeros(1, np.uint32)  # sorted
        self._priorities: Floats = np.zeros(1)
        self._lowest = 0.0

    def resume(self, graph: Graph) -> None:
        for source, targets in graph:
            self._add(source, targets)
        self._update()

    def learn(self, outcome: Outcome, revealed: Sequence[Link]) -> bool:
        if outcome.page:
            self._add(outcome.link.id, outcome.page.links.ids)
        return self._update()

    def rank(self, links: Sequence[Link]) -> Floats:
        """A link that is newer than the last ranking counts as the lowest page."""
        names = _names([link.id for link in links])
        places = np.searchsorted(self._names, names).clip(max=len(self._names) - 1)
        return np.where(self._names[places] == names, self._priorities[places], self._lowest)

    def _add(self, source: int, targets: ArrayLike) -> None:
        edges = np.empty(np.size(targets), _EDGE)
        edges["source"], edges["target"] = len(self._pages), _names(targets)
        self._pages.append(int(_names(source)))
        self._degrees.append(len(edges))
        self._edges += edges.tobytes()

    def _update(self) -> bool:
        if len(self._edges) <= self._ranked_size * (1 + GROWTH):
            return False
        self._ranked_size = len(self._edges)
        np.frombuffer(self._edges, "<u8").sort()  # by target, and in place
        sources, targets = (np.frombuffer(self._edges, _EDGE)[field] for field in ("source", "target"))
        pages, degrees = np.array(self._pages), np.array(self._degrees)
        # Most links lead to pages that are not fetched. Those pass nothing on, so their ranks take one step at the end.
        first = targets.searchsorted(pages)
        inbound = targets.searchsorted(pages, "right") - first  # the links to each fetched page lie together
        inside = np.arange(inbound.sum()) + (first + inbound - inbound.cumsum()).repeat(inbound)
        places = np.arange(len(pages)).repeat(inbound)
        damping = self.options.pagerank_damping
        shares = damping * page_weights(sources[inside], places, degrees, damping) / np.maximum(degrees, 1)
        starts = np.flatnonzero(np.append(True, targets[1:] != targets[:-1]))
        weights = 1 + np.add.reduceat(shares.astype(np.float32)[sources], starts)
        unlinked = np.count_nonzero(inbound == 0)
        average = (float(weights.sum()) + unlinked) / (len(weights) + unlinked)
        self._names, self._priorities = targets[starts], weights / (average + weights)  # an average page has 0.5
        self._lowest = 1 / (average + 1)
        return True
