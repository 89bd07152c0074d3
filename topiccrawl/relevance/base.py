"""What a relevance algorithm is."""

from abc import ABC, abstractmethod
from typing import ClassVar, Self

from topiccrawl.evidence import Evidence
from topiccrawl.memory import Learner
from topiccrawl.options import Options
from topiccrawl.reading import Reading

# Where the threshold is 0.5, a score below this is a sure no and one above that a sure yes.
# Without it, the small differences between off-topic pages would steer the crawl.
SURE_NO, SURE_YES = 0.12, 0.62


class Score(float):
    """A score that names its parts, for `explain`."""

    parts: dict[str, float]

    def __new__(cls, value: float, parts: dict[str, float]) -> Self:
        score = super().__new__(cls, value)
        score.parts = parts
        return score


class Relevance(Learner, ABC):
    """Subclass it, and name the class in TOPIC_RELEVANCE."""

    threshold: ClassVar[float] = 0.5
    """The score at which a page is as likely to be relevant as not: the default of TOPIC_THRESHOLD."""

    def __init__(self, keywords: dict[str, float], options: Options) -> None:
        self.keywords = keywords
        self.options = options

    @abstractmethod
    def score(self, page: Reading, inbound: Evidence) -> float:
        """From 0 to 1, as a float or a Score. `inbound` has one row: what the pages that link here said."""

    def learn(self, page: Reading, score: float) -> None:
        """Take in a page of content that was scored, and is no duplicate."""

    def teach(self, page: Reading, on_topic: bool) -> None:
        """Take in one of the user's examples or counter-examples."""

    def confidence(self, score: float) -> float:
        """How sure it is that a page with this score is on topic, on a scale that all algorithms share."""
        shared = score * (1 - self.threshold) / max(score + self.threshold - 2 * score * self.threshold, 1e-9)
        return min(max((shared - SURE_NO) / (SURE_YES - SURE_NO), 0.0), 1.0)
