"""The main text. Resiliparse tells prose from boilerplate and renders it; this module chooses where to point it."""

import re
from collections import Counter
from typing import NamedTuple

from resiliparse.extract.html2text import extract_plain_text
from turbohtml import Document, Element, Node, Text

from topiccrawl.page.dom import as_text, letters, size
from topiccrawl.page.teasers import remove_teasers

# The text is taken from the smallest element that holds this share of the prose. A thread's is spread over its posts.
ARTICLE_SHARE = 0.7
THREAD_SHARE = 0.9
# The search starts from the smallest element around the heading that holds this share of the page's prose.
REGION_SHARE = 0.2
# What Resiliparse calls boilerplate still counts a little, for the pages that have nothing else.
BOILERPLATE_WEIGHT = 0.15
MAX_POSTING = 5000  # bytes of prose
NEARBY = 40_000  # bytes

# React streams the text into a hidden "S:0", and "content sidebar" names a layout.
_FURNITURE = """
    noscript, svg, nav, aside, footer, button, select, textarea, iframe, figcaption, dialog, rt, rp,
    [hidden]:not([id^="S:"]), [aria-hidden=true],
    [role=navigation], [role=complementary], [role=contentinfo], [role=dialog],
    [style*="display:none"], [style*="display: none"], :is(.sidebar, #sidebar, .side):not(.content, .main),
    .footer, #footer, .nav, #nav, .menu, #menu, .breadcrumb, .copyright, .legal, [class*=disclaimer], [id*=disclaimer]
"""
# A classified posting may be marked like an advert, so only a short one is taken out.
_ADVERTS = ".ad, .ads, #ad, #ads, .advert, .advertisement, .adsbygoogle, .ad-banner, .ad-slot, .sponsor, .sponsored"
MAX_ADVERT = 200  # bytes
_PROSE = ".//text()[string-length(normalize-space(.)) > 9][not(ancestor::a or parent::h1 or parent::h2)]/.."
_SENTENCE = re.compile(r"[，。！？；]|[,.!?](?:\s|$)")
_SMALL_PRINT = re.compile(
    r"\W*(?:(?:免责|免責|版权|版權|平台|特别|本站)[声聲]明|版权所有|责任编辑|disclaimer\b|copyright ©|©)", re.I
)
_CREDIT_OR_BUTTON = re.compile(
    r"\W*(?:(?:责编|責編|编辑|編輯|校对|审核)[:：].{0,20}|分享到.{0,12}|分享让更多人看到|关注|首赞|点赞|收藏|举报|打印本页|关闭窗口"
    r"|返回顶部|related(?: tags| articles| posts)?|share this(?: article| post)?|about the author|advertisement)\W*",
    re.IGNORECASE,
)
_HEADER = re.compile(r"head|title|hero", re.I)
_PARAGRAPHS = ("p", "span", "li", "ul", "ol", "blockquote", "font", "pre")
_THREAD_URL = re.compile(
    r"[/.=](?:\w*bbs|forums?|(?:view|show)?threads?|viewtopic|discuss(?:ions?)?|questions?|community|tieba|t(?:opics?)?/\d+)\b"
)
_THREAD_MARKS = """
    meta[name=generator]:is([content*=discuz i], [content*=discourse i]),
    [itemtype*=DiscussionForumPosting], [itemtype*=QAPage]
"""
# A price, an area, or a field's label.
_FACT = re.compile(
    r"\d\s*(?:[kK](?![a-z])|[元万萬㎡]|平米)|[$£€¥￥]\s*\d"
    r"|薪[资資水酬]|月薪|地[点點]：|[学學][历歷]|租金|[户戶]型|面[积積]|\b(?:Salary|Location|Rent|Bedrooms?)\b"
)

Weights = Counter[object]


class MainText(NamedTuple):
    text: str
    listed: int = 0  # the size of the lists of links that follow the heading, and were left out
    loose: bool = False  # nothing in the markup groups those lists with the heading and its text
    container: Element | None = None


def find_main_text(document: Document, heading: Element | None, url: str) -> MainText:
    """Takes the document apart."""
    body = document.select_one("body")
    if body is None:
        return MainText("")
    thread = bool(_THREAD_URL.search(url) or document.select_one(_THREAD_MARKS))
    start = heading or body.select_one("h1") or body
    around = [node for node in (start, *start.ancestors) if isinstance(node, Element) and node.tag != "html"]
    for element in body.select(f"{_FURNITURE}, {_ADVERTS}"):
        if element not in around and not (element.matches(_ADVERTS) and size(element.text) > MAX_ADVERT):
            element.extract()
    teasers = remove_teasers(body, around, url)
    weights = _weigh_prose(body, thread)
    sections = [node for node in around[1:] if weights[node] and not _is_header(node)]
    region = body if thread else next((node for node in sections if _holds_enough(node, weights, body)), body)
    container = _narrow(region, weights, THREAD_SHARE if thread else ARTICLE_SHARE)
    if weights[container] < MAX_POSTING and _leaves_out_facts(container, region):
        container = region
    text = extract_plain_text(container.inner_html, alt_texts=False, hidden_elements=True)
    home = next(iter(sections), body)
    lists = (amount for parent, amount in teasers.items() if parent == home or home in parent.ancestors)
    return MainText(_tidy(text), sum(lists), home == body, container)


def _weigh_prose(body: Element, thread: bool) -> Weights:
    """The size of the sentences inside each element."""
    main = extract_plain_text(
        body.html, main_content=True, alt_texts=False, comments=thread, post_meta=False, hidden_elements=True
    )
    kept = letters(main)
    weights: Weights = Counter()
    by_parent: Counter[Node | None] = Counter()
    position = 0
    for element in body.xpath_iter(_PROSE):
        assert isinstance(element, Element)
        weight = 0
        for node in element.children:
            if isinstance(node, Text) and _SENTENCE.search(text := node.data) and not _SMALL_PRINT.match(text):
                own = letters(text)
                # Both are in the page's order, so a look near the last match keeps the time linear.
                found = kept.find(own[:30], position, position + len(own) + NEARBY)
                found = found if found >= 0 else kept.find(own[:30], max(position - NEARBY, 0), position + 30)
                position = max(position, found + len(own)) if found >= 0 else position
                weight += int(len(own) * (1 if found >= 0 else BOILERPLATE_WEIGHT))
        weights[element] += weight
        by_parent[element.parent] += weight
    for parent, weight in by_parent.items():
        for ancestor in (parent, *parent.ancestors) if parent else ():
            weights[ancestor] += weight
    return weights


def _is_header(node: Element) -> bool:
    """It holds the heading and perhaps a summary, but not the text."""
    return node.tag not in ("body", "article", "main") and bool(_HEADER.search(f"{node.tag} {node.attr('class')}"))


def _holds_enough(node: Element, weights: Weights, body: Element) -> bool:
    return node.tag in ("article", "main") or weights[node] >= REGION_SHARE * weights[body]


def _narrow(region: Element, weights: Weights, share: float) -> Element:
    node = region
    while children := [child for child in node.children if isinstance(child, Element) and weights[child]]:
        child = max(children, key=weights.__getitem__)
        if child.tag in _PARAGRAPHS or weights[child] <= max(share * weights[node], weights[region] / 2):
            break
        node = child
    return node


def _leaves_out_facts(container: Element, region: Element) -> bool:
    """A posting's salary or rent stands beside its description, and is no sentence."""
    return container != region and bool(_FACT.search(region.text.replace(container.text, " ", 1)))


def _is_furniture(line: str) -> bool:
    return bool(_SMALL_PRINT.match(line) or (len(line) < 50 and _CREDIT_OR_BUTTON.fullmatch(line)))


def _tidy(text: str) -> str:
    lines = (line.rstrip() for line in text.splitlines() if not line or not _is_furniture(line))
    return as_text(lines)
