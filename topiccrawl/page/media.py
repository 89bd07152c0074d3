"""The images in a page's main text, and the files that the page links to."""

import re
from collections.abc import Callable, Iterable

from turbohtml import Element

from topiccrawl.page.page import Anchor, Media

MAX_MEDIA = 100  # of each kind

_SOURCES = ("data-src", "data-original", "data-lazy-src", "src")  # the `src` of a lazy image is a placeholder
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|wps|epub|caj|csv|txt|zip|rar|7z)(?:[?&]|$)", re.IGNORECASE)


def find_media(container: Element | None, links: Iterable[Anchor], resolve: Callable[[str], str | None]) -> Media:
    images = container.select('img:not([width="1"], [width="0"], [src$=".svg"])') if container else []
    sources = map(resolve, map(_source, images))
    files = (link.url for link in links if not link.nofollow and (_FILE.search(link.url) or _FILE.search(link.text)))
    return Media(*(list(dict.fromkeys(filter(None, urls)))[:MAX_MEDIA] for urls in (sources, files)))


def _source(image: Element) -> str:
    first_of_set = (image.attr("srcset") or "").split()[:1]
    return next(filter(None, [*map(image.attr, _SOURCES), *first_of_set]), "#").strip().rstrip(",")
