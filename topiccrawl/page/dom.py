"""What the readers of a page ask of its tree."""

import re
from collections.abc import Iterable

from turbohtml import Element

BLOCKS = "p, li, tr, dt, dd, div, h1, h2, h3, h4, h5, h6, section, article, nav, body"
_ALWAYS_ENTRIES = ("p", "li", "tr", "dt", "dd")
_BLANK_LINES = re.compile("\n\n\n+")
_DIGITS = re.compile(r"\d+")


def one_line(text: str) -> str:
    return " ".join(text.split())


def as_text(lines: Iterable[str]) -> str:
    """With at most one blank line in a row, and none at either end."""
    return _BLANK_LINES.sub("\n\n", "\n".join(lines)).strip("\n")


def letters(text: str) -> bytes:
    return text.strip().encode().translate(None, b" \t\n\r")


def size(text: str) -> int:
    """In bytes without spaces, which makes Chinese and English about comparable."""
    return len(letters(text))


def name(element: Element) -> str:
    """The same for the elements that one template makes."""
    label = (element.attr("class") or element.attr("id") or "").partition(" ")[0]
    return f"{element.tag}.{_DIGITS.sub('', label)}" if label else element.tag


def entry(block: Element) -> Element:
    """The list entry that a heading or a line belongs to: the nearest element that repeats."""
    node = block
    for _ in range(4):
        if node.tag in _ALWAYS_ENTRIES or repeats(node):
            return node
        if not isinstance(node.parent, Element):
            break
        node = node.parent
    return block


def repeats(element: Element) -> bool:
    for siblings in (element.next_siblings, element.previous_siblings):
        neighbour = next((node for node in siblings if isinstance(node, Element)), None)
        if neighbour is not None and neighbour.tag == element.tag and name(neighbour) == name(element):
            return True
    return False
