"""What every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from topiccrawl.reasons import Reason

MAX_LINKS = 50_000
MAX_ANCHOR = 200
MAX_CONTEXT = 1000
MAX_TITLE = 300


class Anchor(NamedTuple):
    url: str
    text: str
    context: str = ""  # the paragraph or list entry around the link
    block: str = ""  # the tags and classes that lead to it: the same on every page of a template
    pager: bool = False
    nofollow: bool = False
    feed: bool = False  # it leads to a feed or a sitemap
    date: str | None = None  # that a feed gives its entry, as YYYY-MM-DD


class Media(NamedTuple):
    """URLs."""

    images: Sequence[str] = ()
    files: Sequence[str] = ()


NO_MEDIA = Media()


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str = ""
    text: str = ""
    language: str | None = None
    published: str | None = None
    kind: Reason | None = None  # None for content that may be saved
    noindex: bool = False
    links: Sequence[Anchor] = ()
    canonical: str | None = None
    media: Media = NO_MEDIA
    html: str | None = None

    @property
    def bars(self) -> list[Reason]:
        """What stands against saving it, whatever the topic."""
        return [bar for bar in (self.kind, self.noindex and Reason.NOINDEX) if bar]
