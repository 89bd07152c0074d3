"""PageRank, by power iteration over a list of edges."""

import numpy as np
from numpy.typing import NDArray

from topiccrawl.text.vector import Floats

TOLERANCE = 1e-6


def pagerank(sources: NDArray[np.integer], targets: NDArray[np.integer], size: int, damping: float) -> Floats:
    """Ranks that add up to 1. A page with no known links gives its rank to all pages alike."""
    weights = page_weights(sources, targets, np.bincount(sources, minlength=size), damping)
    return np.asarray(weights / weights.sum())


def page_weights(
    sources: NDArray[np.integer], targets: NDArray[np.integer], degrees: NDArray[np.integer], damping: float
) -> Floats:
    """In proportion to the ranks, with 1 for a page that none links to. Links to dead ends can be left out."""
    weights = np.ones(len(degrees))
    while True:
        passed = np.bincount(targets, (weights / np.maximum(degrees, 1))[sources], len(degrees))
        previous, weights = weights, 1 + damping * passed
        if np.abs(weights - previous).sum() <= TOLERANCE * weights.sum():
            return np.asarray(weights)
