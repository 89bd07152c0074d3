"""Teasers: the entries of menus and lists, which stand for other pages and are no part of this one's text."""

from collections import Counter
from itertools import islice

from turbohtml import Element, Text

from topiccrawl.page.dom import BLOCKS, entry, size
from topiccrawl.urls import resolve

HEADLINE_SHARE = 0.6  # a link heads an entry if it makes up this much of its line
MAX_TEASER = 900  # bytes; a longer entry is a post or a section
MIN_LIST = 3

_HEADINGS = ("h2", "h3", "h4")


def remove_teasers(body: Element, around_heading: list[Element], url: str) -> Counter[Element]:
    """Returns the size that each element lost to the lists that come after the heading."""
    linked: Counter[Element] = Counter()
    for link in body.select('a[href]:not([href^="#"], pre a)'):
        linked[link.closest(BLOCKS) or body] += size(link.text)
    protected = set(around_heading)
    lists: dict[Element, dict[Element, int]] = {}
    headed: set[Element] = set()  # a list may have only one such entry
    for block, amount in linked.items():
        if amount and block not in protected and amount >= _headline_size(block):
            teaser = entry(block)
            if block.tag in _HEADINGS and _leads_away(block, url):
                teaser = _summary_around(block, protected) if teaser == block else teaser
                headed.add(teaser)
            if teaser in protected or (length := size(teaser.text)) > MAX_TEASER:
                teaser, length = block, amount
            if isinstance(teaser.parent, Element):
                lists.setdefault(teaser.parent, {})[teaser] = length
    heading_at = around_heading[0].position or (0, 0)
    lost: Counter[Element] = Counter()
    menus: Counter[Element] = Counter()
    for parent, teasers in lists.items():
        for teaser, length in teasers.items():
            is_bare = teaser.tag != "p" and length <= 1.2 * linked[teaser]
            if is_bare or teaser in headed or len(teasers) >= MIN_LIST:
                menu = teaser.closest(":is(ul, ol):not(li *)")
                lost[menu or parent] += length if (teaser.position or heading_at) >= heading_at else 0
                if menu:
                    menus[menu] += length
                teaser.extract()
    for menu, removed in menus.items():
        if menu not in protected and removed > size(menu.text):  # the labels of a nested menu go with its links
            menu.clear()
    return lost


def _headline_size(block: Element) -> float:
    """An entry of a list may add a date, a price or a summary to its link; a paragraph that does so is prose."""
    length = size(block.text)
    if block.tag in ("li", "tr", "div") and block.select_one(":scope > a:first-child, :scope > td > a:only-child"):
        own_words = any(isinstance(node, Text) and size(node.data) > 24 for node in block.children)
        if not own_words and length <= MAX_TEASER and not block.select_one("code"):
            return 0.1 * length
    return HEADLINE_SHARE * length


def _leads_away(heading: Element, url: str) -> bool:
    return any(resolve(link.attr("href") or "", url) not in (url, None) for link in heading.select("a"))


def _summary_around(heading: Element, protected: set[Element]) -> Element:
    """The heading with the lines that belong to it, if it opens an element of its own."""
    node = heading
    for parent in islice(heading.ancestors, 2):
        if not isinstance(parent, Element) or parent in protected or size(text := parent.text) > MAX_TEASER:
            break
        if heading.text.strip() in text.lstrip()[: len(heading.text) + 20]:
            node = parent
    return node
