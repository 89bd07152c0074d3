"""The article's own title, without the site's name."""

import re

from turbohtml import Document, Element

from topiccrawl.page.dom import one_line, size
from topiccrawl.page.page import MAX_TITLE

_SEPARATOR = re.compile(
    r"\s+(?:[-–—·•»/]|::|--|——)\s+|\s*[|｜丨]\s*|_(?![a-z0-9])|(?<![ -~])(?:_|-{1,2})|-{1,2}(?![ -~])"
)
_LOGOS = '[class*=logo i], [id*=logo i], a[href="/"]'
_HEADINGS = "h1, h2, h3, [class*=title i], [id*=title i], [class*=headline i]"


def find_title(document: Document) -> tuple[str, Element | None]:
    """The title, and the element that shows it on the page."""
    tag = document.select_one("title:not(svg title)")
    full = one_line(tag.text)[:MAX_TITLE] if tag else ""
    stated = _meta(document, 'meta[property="og:title"], meta[name="ArticleTitle" i]')
    site = _meta(document, 'meta[property="og:site_name"], meta[name="SiteName" i]')
    logos = {site, *(one_line(logo.text) for logo in document.select(_LOGOS)[:10])}
    parts = [part for part in map(str.strip, _SEPARATOR.split(full)) if part and part not in logos] or [full]
    claims = _letters(full), _letters(stated)
    headings = [(one_line(element.text), element) for element in document.select(_HEADINGS)[:200]]
    headings = [(text, element) for text, element in headings if 0 < len(text) <= MAX_TITLE and text != site]
    echoes = [(text, element) for text, element in headings if any(_echoes(_letters(text), claim) for claim in claims)]
    if echoes:
        # A logo repeats the site's name, and is a link home or stands at the end of <title>.
        return max(echoes, key=lambda echo: _merit(echo[0], echo[1], claims))
    h1 = next(((text, element) for text, element in headings if element.tag == "h1" and not _is_logo(element)), None)
    if h1 and (not full or (len(parts) == 1 and size(h1[0]) > size(full))):
        return h1
    title = stated if stated and stated not in (site, full) else parts[0]
    return title, h1[1] if h1 else None


def _meta(document: Document, selector: str) -> str:
    element = document.select_one(selector)
    return one_line(element.attr("content") or "")[:MAX_TITLE] if element else ""


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def _echoes(heading: str, claim: str) -> bool:
    return bool(heading) and (claim.startswith(heading) or (heading in claim and 2 * len(heading) > len(claim)))


def _merit(text: str, element: Element, claims: tuple[str, str]) -> tuple[bool, bool, bool, int]:
    return not _is_logo(element), element.tag == "h1", claims[0].startswith(_letters(text)), len(text)


def _is_logo(element: Element) -> bool:
    return element.closest(_LOGOS) is not None or element.select_one(_LOGOS) is not None
