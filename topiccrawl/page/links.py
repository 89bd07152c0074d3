"""The links of a page, each with the text in and around it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from turbohtml import Document, Element

from topiccrawl.page import scripts
from topiccrawl.page.dom import BLOCKS, entry, name, one_line
from topiccrawl.page.page import MAX_ANCHOR, MAX_CONTEXT, Anchor
from topiccrawl.page.pagers import is_pager
from topiccrawl.urls import origin, resolve

LINKS = "a[href], area[href], [onclick], [data-href], option[value*=htm], option[value^='/']"
_FEEDS = "link[href]:is([type*=rss i], [type*=atom i], [type*='feed+json' i], [rel=sitemap i])"
_FEED_URL = re.compile(r"(?:/(?:feed|rss|atom)/?|\.(?:rss|atom)|/[^/]*(?:sitemap|feed|rss|atom)[^/]*\.xml(?:\.gz)?)$")
_REFRESH = re.compile(r"""^\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)

_resolve_cached = lru_cache(maxsize=2**13)(resolve)


class LinkFinder:
    def __init__(self, document: Document, url: str, encoding: str) -> None:
        self._document, self._url, self._encoding = document, url, encoding
        base = document.select_one("base[href]")
        self._base = (base and resolve(base.attr("href") or "", url)) or url
        self._root = f"{origin(self._base)}/"
        self._surroundings: dict[Element, tuple[str, str]] = {}
        self._paths: dict[object, str] = {}

    def resolve(self, href: str) -> str | None:
        if href.startswith(("/", "http://", "https://")):  # these are the same on every page of a site
            return _resolve_cached(href, self._root, self._encoding)
        return None if href.startswith("#") else resolve(href, self._base, self._encoding)

    def in_markup(self, elements: list[Element]) -> Iterator[Anchor]:
        """For the elements that LINKS selects."""
        for element in elements:
            for target in filter(None, map(self.resolve, _hrefs(element))):
                text = _text(element)
                context, block = self._around(element)
                if len(context) < MAX_ANCHOR and (title := element.attr("title")):
                    context = f"{one_line(title[:MAX_ANCHOR])} {context}"
                pager, nofollow = (
                    is_pager(element, text, target, self._url),
                    "nofollow" in (element.attr("rel") or "").lower(),
                )
                block = f"{name(element)} {' '.join(element.attrs)} {block}"
                yield Anchor(target, text, context, block, pager, nofollow, _is_feed(target))

    def feeds(self) -> Iterator[Anchor]:
        """Those that the page's head announces."""
        for element in self._document.select(_FEEDS):
            if target := self.resolve(element.attr("href") or "#"):
                yield Anchor(target, one_line(element.attr("title") or "")[:MAX_ANCHOR], block="head", feed=True)

    def in_script(self, script: str) -> Iterator[Anchor]:
        for target in filter(None, map(self.resolve, scripts.pager_targets(script, self._url))):
            yield Anchor(target, "", block="script", pager=True)
        for href, text in scripts.written_links(script):
            if url := self.resolve(href):
                yield Anchor(url, one_line(text), block="script", pager=is_pager(None, text, url, self._url))

    def frames(self) -> Iterator[Anchor]:
        """Frames and a meta refresh."""
        frames = self._document.select("frame, iframe:not(noscript iframe)")  # a tag manager has one there
        targets = [(frame.attr("src"), frame.attr("title")) for frame in frames]
        for meta in self._document.select("meta[http-equiv=refresh i]:not(noscript meta)"):
            targets += [(match[1], "") for match in _REFRESH.finditer(meta.attr("content") or "")]
        for href, title in targets:
            if href and (target := self.resolve(href)) and target != self._url:
                yield Anchor(target, one_line(title or "")[:MAX_ANCHOR], block="frame", pager=True)

    def _around(self, link: Element) -> tuple[str, str]:
        block = link.closest(BLOCKS) or link
        if block not in self._surroundings:
            if block.parent not in self._paths:
                above = (node for node in islice(block.ancestors, 3) if isinstance(node, Element))
                self._paths[block.parent] = " ".join(map(name, above))
            context = one_line(" ".join(islice(entry(block).strings, 100))[: 2 * MAX_CONTEXT])[:MAX_CONTEXT]
            self._surroundings[block] = context, f"{name(block)} {self._paths[block.parent]}"
        return self._surroundings[block]


@lru_cache(maxsize=2**13)
def _is_feed(url: str) -> bool:
    return bool(_FEED_URL.search(url))


def _hrefs(element: Element) -> list[str]:
    href = (
        element.attr("href") or element.attr("data-href") or (element.tag == "option" and element.attr("value")) or ""
    ).strip()
    if href[:11].lower() == "javascript:":
        return scripts.handler_targets(f"{href} {element.attr('onclick') or ''}")
    if href and not href.startswith("#"):
        return [href]
    return scripts.handler_targets(element.attr("onclick") or "")


def _text(element: Element) -> str:
    """The link's text, or its title where the text is missing or a shortened title."""
    text = one_line(element.text[: 4 * MAX_ANCHOR])
    label = element.attr("title")
    if not text and not label:
        image = element.select_one("img[alt]") or element
        label = image.attr("alt") or element.attr("aria-label")
    if label and (label := one_line(label)).startswith(text.rstrip(".…。 ")):
        text = label
    return text[:MAX_ANCHOR]
