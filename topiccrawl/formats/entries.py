"""The page of a feed, a sitemap or a JSON reply: nothing but links."""

import re
from collections.abc import Iterable
from itertools import islice

import turbohtml

from topiccrawl.page.dom import one_line
from topiccrawl.page.page import MAX_CONTEXT, MAX_LINKS, Anchor, Page
from topiccrawl.reasons import Reason

_BREAKS = re.compile(r"(?=</?(?:p|br|li|div|td|h\d)\b)", re.IGNORECASE)


def page_of_entries(url: str, entries: Iterable[Anchor], title: str = "") -> Page | Reason:
    """The newest come first, and so are fetched first where a strategy ranks them alike."""
    links = list(islice(entries, MAX_LINKS + 1))
    if len(links) > MAX_LINKS:
        return Reason.TOO_COMPLEX
    return Page(url, title, kind=Reason.FEED, links=sorted(links, key=lambda link: link.date or "", reverse=True))


def without_markup(text: str, limit: int = MAX_CONTEXT) -> str:
    text = text[: 10 * MAX_CONTEXT]
    return one_line("".join(turbohtml.parse(_BREAKS.sub(" ", text)).strings) if "<" in text or "&" in text else text)[
        :limit
    ]
