"""The page of a feed, a sitemap or a JSON reply: nothing but links."""

import re
from collections.abc import Iterable
from io import BytesIO
from itertools import islice

import turbohtml

from topiccrawl.page.dom import one_line
from topiccrawl.page.page import MAX_CONTEXT, MAX_LINKS, Anchor, Page
from topiccrawl.reasons import Reason

JSONP = r"[\s/*]*(?:typeof [^&]{1,140}&&\s*)?[\w$.]{1,100}\s*\("  # up to the reply
# Generators forget to escape the & of a query. A parser would drop it, and after one &nbsp; every later & too.
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[(?:.*?\]\]>|.*))|&(?!(?:amp|lt|gt|quot|apos|#\w+);)", re.DOTALL)
_BREAKS = re.compile(r"(?=</?(?:p|br|li|div|td|h\d)\b)", re.IGNORECASE)


def page_of_entries(url: str, entries: Iterable[Anchor], title: str = "") -> Page | Reason:
    """The newest come first, and so are fetched first where a strategy ranks them alike."""
    links = list(islice(entries, MAX_LINKS + 1))
    if len(links) > MAX_LINKS:
        return Reason.TOO_COMPLEX
    return Page(url, title, kind=Reason.FEED, links=sorted(links, key=lambda link: link.date or "", reverse=True))


def as_xml(text: str) -> BytesIO:
    """In UTF-8, whatever it declares."""
    return BytesIO(_BARE_AMPERSAND.sub(lambda match: match[1] or "&amp;", text.lstrip()).encode())


def without_markup(text: str, limit: int = MAX_CONTEXT) -> str:
    text = text[: 10 * MAX_CONTEXT].encode(errors="replace").decode()  # an entity can name half of an emoji
    if "<" in text or "&" in text:
        text = "".join(turbohtml.parse(_BREAKS.sub(" ", text)).strings)
    return one_line(text)[:limit]
