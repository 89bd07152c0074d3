"""The three algorithms that rest on TF-IDF cosine similarity."""

from functools import cached_property
from math import hypot

import numpy as np

from topiccrawl.evidence import Cue, Evidence
from topiccrawl.reading import Passage, Reading
from topiccrawl.relevance.base import Relevance, Score
from topiccrawl.text.vector import DEFAULT_IDF


class Content(Relevance):
    """The similarity of the main text to the topic."""

    threshold = 0.08

    def score(self, page: Reading, inbound: Evidence) -> float:
        return _sum_of({"the text": self.cosine(page.body)})

    def cosine(self, passage: Passage) -> float:
        """Each keyword, be it a phrase, is one dimension."""
        if not passage.hits:
            return 0.0
        product = DEFAULT_IDF * sum(self.keywords[keyword] * count for keyword, count in passage.hits.items())
        norm = max(float(np.linalg.norm(passage.vector.weights)), DEFAULT_IDF * hypot(*passage.hits.values()))
        return min(product / (norm * self._norm), 1.0)

    @cached_property
    def _norm(self) -> float:
        return hypot(*self.keywords.values())


class Title(Content):
    """Content and title, weighted."""

    threshold = 0.06

    def score(self, page: Reading, inbound: Evidence) -> float:
        weight = self.options.title_weight
        return _sum_of(
            {"the text": (1 - weight) * self.cosine(page.body), "the title": weight * self.cosine(page.heading)}
        )


class Links(Content):
    """Content and link structure: the scores and anchors of the pages that link here, and the page's own links."""

    threshold = 0.09

    def score(self, page: Reading, inbound: Evidence) -> float:
        outbound = page.links.cues[:, Cue.ANCHOR].mean() if page.links.ids else 0.0
        structure = float(inbound.mean(Cue.PARENT)[0] + inbound.best[0, Cue.ANCHOR] + outbound) / 3
        weight = self.options.link_weight
        return _sum_of({"the text": (1 - weight) * self.cosine(page.body), "the link structure": weight * structure})


def _sum_of(parts: dict[str, float]) -> Score:
    return Score(sum(parts.values()), parts)
