"""What a strategy is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from topiccrawl.frontier.link import Link
from topiccrawl.memory import Learner
from topiccrawl.options import Options
from topiccrawl.reading import Reading
from topiccrawl.text.vector import Floats
from topiccrawl.topic_input import Job

Graph = Iterable[tuple[int, NDArray[np.int64]]]
"""Each fetched link's id, with the ids of the links on its page."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What came of fetching a link."""

    link: Link
    page: Reading | None = None  # None if there was no page to read
    confidence: float = 0.0  # how sure it is that the page is on topic
    fruitful: bool = False  # the page is on topic: a tunnel ends here


class Strategy(Learner, ABC):
    """Subclass it, and name the class in TOPIC_STRATEGY."""

    predicts: ClassVar[bool] = False
    """Its priorities are chances of a gain, so that it makes sense to wait for a much better link: see patience.py."""

    def __init__(self, job: Job, options: Options) -> None:
        self.job, self.options = job, options

    @abstractmethod
    def rank(self, links: Sequence[Link]) -> Floats:
        """A priority from 0 to 1 for each link. Of equal ones, the first found is fetched first."""

    def learn(self, outcome: Outcome, revealed: Sequence[Link]) -> bool:
        """Take in a fetch and the new links on its page. Return True to have all waiting links ranked again."""
        return False

    def explain(self, link: Link) -> dict[str, dict[str, float]]:
        """For `explain`: headings, each with the parts that add up to a figure."""
        return {}

    def warm_up(self) -> None:
        """Do what is slow and can wait for the first request. The first page is still being analysed."""

    def resume(self, graph: Graph) -> None:
        """Take in what earlier runs of this crawl fetched."""
