"""What the analysis of a page takes and returns."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from topiccrawl.page.page import NO_MEDIA, Media
from topiccrawl.reasons import Reason
from topiccrawl.text.vector import Floats, Vector


class Wanted(NamedTuple):
    """What the settings ask of the analysis."""

    model: str | None = None
    html: bool = False
    media: bool = False
    every_page: bool = False  # lists and the like are read as content


class Passage(NamedTuple):
    """A title or a main text, as numbers."""

    vector: Vector  # TF-IDF
    hits: dict[str, int]  # how often each keyword occurs, of those that do
    length: int  # in words


class Sightings(NamedTuple):
    """The links of one page, by column."""

    ids: list[int]
    urls: list[str]
    anchors: list[str]
    cues: Floats  # a row for each link, a column for each Cue
    traits: NDArray[np.int32]
    nofollow: list[str]  # the URLs that the page asks crawlers not to follow, which are not among the others


class Recalled(NamedTuple):
    """A page whose text is known already, to be set against the topic."""

    url: str
    title: str
    text: str
    language: str | None = None
    published: str | None = None
    canonical: str | None = None
    bars: Sequence[Reason] = ()
    ids: Sequence[int] = ()  # of its links
    anchors: Sequence[str] = ()

    @classmethod
    def from_line(cls, url: str, line: Mapping[str, Any]) -> Self:
        title, text, language, published = (str(line.get(name) or "") for name in cls._fields[1:5])
        return cls(url, title, text, language or None, published or None)


class Reading(NamedTuple):
    title: str
    text: str
    language: str | None
    published: str | None
    canonical: str | None
    gist: int  # the same for the pages of a site that differ only by a date, a counter or an echo of their URL
    refusal: Reason | None  # why the page cannot be saved, whatever its score
    heading: Passage
    body: Passage
    meaning: float  # the model's similarity of the title and the opening to the topic; 0 with no model
    links: Sightings
    bars: Sequence[Reason] = ()  # what stands against saving it, whatever the topic and the threshold
    is_html: bool = False
    html: str | None = None  # with TOPIC_KEEP_HTML
    media: Media = NO_MEDIA  # with IMAGES_STORE or FILES_STORE

    @property
    def keywords(self) -> list[str]:
        """Those that occur, the most frequent first."""
        title, text = self.heading.hits, self.body.hits
        return sorted(title | text, key=lambda keyword: -title.get(keyword, 0) - text.get(keyword, 0))
