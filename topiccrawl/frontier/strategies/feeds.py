"""What another feed or sitemap is worth: a little less than the best entries that the last ones like it gave.

So a huge sitemap is read on only when the entries at hand are no better than those to be expected.
"""

from collections.abc import Sequence

import numpy as np

from topiccrawl.evidence import Cue, Evidence, Trait, unpack_traits
from topiccrawl.frontier.link import Link
from topiccrawl.memory import Learner, Memory
from topiccrawl.text.vector import Floats
from topiccrawl.urls import digest

FIRST_WORTH = 0.4  # of a feed on a seed or on a relevant page
LEAST_TRUST = 0.1  # the share of that for a feed on any other page
RATE = 0.5
BEST = 3  # entries
NAMED_SHARE = 0.3  # of the worth goes only to a feed that has keywords or a recent date


def are_feeds(links: Sequence[Link]) -> list[int]:
    """Their places."""
    return list(np.flatnonzero(Evidence.unpack([link.evidence for link in links]).best[:, Cue.FEED]).tolist())


class Feeds(Learner):
    def __init__(self) -> None:
        self._worth: dict[int, float] = {}

    def rank(self, links: Sequence[Link]) -> Floats:
        best = Evidence.unpack([link.evidence for link in links]).best
        named = best[:, [Cue.ANCHOR, Cue.URL, Cue.FRESH]].max(axis=1)
        return np.asarray(np.array([self._expected(link) for link in links]) * (1 - NAMED_SHARE * (1 - named)))

    def learn(self, link: Link, entries: Floats) -> None:
        """`entries` are the priorities of the links that the feed revealed."""
        found = float(np.sort(entries)[-BEST:].mean()) if len(entries) else 0.0
        self._worth[_family(link)] = (1 - RATE) * self._expected(link) + RATE * found

    def memory(self) -> Memory:
        return {"families": np.array(list(self._worth), np.int64), "worth": np.array(list(self._worth.values()))}

    def restore(self, memory: Memory) -> None:
        self._worth = dict(zip(memory["families"].tolist(), memory["worth"].tolist(), strict=True))

    def _expected(self, link: Link) -> float:
        if (worth := self._worth.get(_family(link))) is not None:
            return worth
        best = Evidence.unpack([link.evidence]).best[0]
        return FIRST_WORTH * max(float(best[Cue.PARENT]), float(best[Cue.HUB]), link.depth == 0, LEAST_TRUST)


def _family(link: Link) -> int:
    """The same for the parts of one index, or the comment feeds of one blog."""
    return digest(link.host.encode() + unpack_traits([link.traits])[:, Trait.BLOCK.columns].tobytes())
