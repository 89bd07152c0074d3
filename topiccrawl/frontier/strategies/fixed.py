"""The strategies that rank a link by a fixed formula."""

from collections.abc import Sequence

import numpy as np

from topiccrawl.evidence import Cue, Evidence
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Strategy
from topiccrawl.text.vector import Floats

# The share of the priority that each cue has. They add up to 1.
SHARES = {Cue.ANCHOR: 0.4, Cue.CONTEXT: 0.15, Cue.URL: 0.15, Cue.PARENT: 0.3}


class BreadthFirst(Strategy):
    def rank(self, links: Sequence[Link]) -> Floats:
        return np.array([1 / (1 + link.depth) for link in links])


class DepthFirst(Strategy):
    def rank(self, links: Sequence[Link]) -> Floats:
        return np.array([link.depth / (1 + link.depth) for link in links])


class BestFirst(Strategy):
    """Keywords in a link's anchor, context and URL, and the scores of the pages that link to it."""

    def rank(self, links: Sequence[Link]) -> Floats:
        return np.asarray(sum(_parts(links).values()))

    def explain(self, link: Link) -> dict[str, dict[str, float]]:
        return {"It is the sum of": {cue.name.lower(): float(part[0]) for cue, part in _parts([link]).items()}}


def _parts(links: Sequence[Link]) -> dict[Cue, Floats]:
    best = Evidence.unpack([link.evidence for link in links]).best.copy()
    best[:, Cue.PARENT] = np.maximum(best[:, Cue.PARENT], best[:, Cue.HUB])  # a list has no score of its own
    return {cue: share * best[:, cue] for cue, share in SHARES.items()}
