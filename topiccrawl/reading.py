"""What the analysis of a page returns."""

from collections import Counter
from dataclasses import dataclass

from topiccrawl.reasons import Reason
from topiccrawl.text.vector import Floats, Vector


@dataclass(frozen=True, slots=True)
class Passage:
    """A title or a main text, as numbers."""

    vector: Vector  # TF-IDF
    hits: dict[str, int]  # how often each keyword occurs, of those that do
    length: int  # in words


@dataclass(frozen=True, slots=True)
class Sightings:
    """The links of one page, by column."""

    ids: list[int]
    urls: list[str]
    anchors: list[str]
    cues: Floats  # a row for each link, a column for each Cue


@dataclass(frozen=True, slots=True)
class Reading:
    title: str
    text: str
    language: str | None
    published: str | None
    fingerprint: int
    refusal: Reason | None  # why the page cannot be saved, whatever its score
    heading: Passage
    body: Passage
    links: Sightings

    @property
    def keywords(self) -> list[str]:
        """Those that occur, the most frequent first."""
        return [keyword for keyword, _ in (Counter(self.heading.hits) + Counter(self.body.hits)).most_common()]
