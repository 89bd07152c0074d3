"""The links of a page, each with the text in and around it."""

import re
from typing import NamedTuple

from turbohtml import Document, Element

from topiccrawl.page.pagers import is_pager
from topiccrawl.urls import resolve

MAX_ANCHOR = 200
MAX_CONTEXT = 1000

_BLOCKS = "p, li, tr, dt, dd, div, h1, h2, h3, h4, h5, h6, section, article, nav, body"
_DIGITS = re.compile(r"\d+")


class Anchor(NamedTuple):
    url: str
    text: str
    context: str  # the paragraph or list entry around the link
    block: str  # the tags and classes that lead to it: the same on every page of a template
    pager: bool


def find_links(document: Document, url: str) -> list[Anchor]:
    base = document.base_url(url)
    surroundings = _Surroundings()
    anchors = []
    for element in document.select("a[href]"):
        href = element.attr("href") or ""
        if not href.startswith("#") and (target := resolve(href, base)):
            text = one_line(element.text)[:MAX_ANCHOR]
            context, block = surroundings.of(element)
            anchors.append(Anchor(target, text, context, block, is_pager(element, text, target, url)))
    return anchors


def one_line(text: str) -> str:
    return " ".join(text.split())


class _Surroundings:
    """Finds a link's context and block, once for all the links that share them."""

    def __init__(self) -> None:
        self._known: dict[Element, tuple[str, str]] = {}
        self._paths: dict[Element, str] = {}

    def of(self, link: Element) -> tuple[str, str]:
        block = link.closest(_BLOCKS) or link
        if block not in self._known:
            entry = _entry(block)
            self._known[block] = one_line(entry.text[: 4 * MAX_CONTEXT])[:MAX_CONTEXT], self._path(block)
        return self._known[block]

    def _path(self, block: Element) -> str:
        parent = block.parent
        if not isinstance(parent, Element):
            return ""
        if parent not in self._paths:
            above = (node for node in (parent, *parent.ancestors) if isinstance(node, Element))
            self._paths[parent] = " ".join(_name(node) for _, node in zip(range(4), above, strict=False))
        return f"{_name(block)} {self._paths[parent]}"


def _entry(block: Element) -> Element:
    """The list entry that a heading or a line belongs to: the nearest element that repeats."""
    node = block
    for _ in range(3):
        if node.tag in ("p", "li", "tr", "dt", "dd") or _repeats(node):
            return node
        if not isinstance(node.parent, Element):
            break
        node = node.parent
    return node if _repeats(node) else block


def _repeats(element: Element) -> bool:
    for siblings in (element.next_siblings, element.previous_siblings):
        neighbour = next((node for node in siblings if isinstance(node, Element)), None)
        if neighbour is not None and _name(neighbour) == _name(element):
            return True
    return False


def _name(element: Element) -> str:
    label = (element.attr("class") or element.attr("id") or "").partition(" ")[0]
    return f"{element.tag}.{_DIGITS.sub('', label)}" if label else element.tag
