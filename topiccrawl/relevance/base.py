"""What a relevance algorithm is."""

from abc import ABC, abstractmethod
from typing import ClassVar

from topiccrawl.evidence import Evidence
from topiccrawl.options import Options
from topiccrawl.reading import Reading


class Relevance(ABC):
    """Subclass it, and name the class in TOPIC_RELEVANCE."""

    threshold: ClassVar[float] = 0.5
    """The score at which a page is as likely to be relevant as not: the default of TOPIC_THRESHOLD."""

    def __init__(self, keywords: dict[str, float], options: Options) -> None:
        self.keywords = keywords
        self.options = options

    @abstractmethod
    def score(self, page: Reading, inbound: Evidence) -> float:
        """From 0 to 1. `inbound` has one row: what the pages that link here said."""

    def confidence(self, score: float) -> float:
        """The score on the scale that all algorithms share, where their own threshold is 0.5."""
        return score * (1 - self.threshold) / max(score + self.threshold - 2 * score * self.threshold, 1e-9)
