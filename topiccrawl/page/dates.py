"""The day on which a page says that it was published. A date that might mean something else is not taken."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from itertools import islice

from turbohtml import Document, Element, Text

from topiccrawl.page.dom import BLOCKS, entry, one_line, repeats, size

BYLINE_REACH = 400  # bytes of text after the heading
MAX_BYLINE = 120  # characters

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_YEAR = r"(?:19|20)\d\d"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?<!\d)(?P<y>{_YEAR})\s*[-/.年]\s*(?P<m>\d\d?)\s*[-/.月]\s*(?P<d>\d\d?)(?:(?!\d)|(?=\d\d:))",
        rf"\b(?P<m>{_MONTH})\s+(?P<d>\d\d?)(?:st|nd|rd|th)?,?\s+(?P<y>{_YEAR})(?!\d)",
        rf"(?<!\d)(?P<d>\d\d?)(?:st|nd|rd|th)?(?: of)?[\s-]+(?P<m>{_MONTH}),?[\s-]+(?P<y>{_YEAR})(?!\d)",
        # In figures alone, only where the day cannot be the month.
        rf"(?<![\d.])(?P<d>1[3-9]|[23]\d)[-/.](?P<m>\d\d?)[-/.](?P<y>{_YEAR})(?!\d)",
        rf"(?<![\d.])(?P<m>\d\d?)[-/](?P<d>1[3-9]|[23]\d)[-/](?P<y>{_YEAR})(?!\d)",
        rf"^(?P<y>{_YEAR})(?P<m>\d\d)(?P<d>\d\d)(?:$|T|\d{{4}})",
    )
]
_IN_CHARACTERS = re.compile(
    r"[一二][〇○零九][〇○零一二三四五六七八九]{2}年[一二三四五六七八九十]{1,2}月[一二三四五六七八九十]{1,3}日"
)
_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_META = re.compile(
    r"(?:\w+[:.])*(?:publish(?:ed)?[_-]?(?:time|date|at)?|pub[_-]?(?:date|time)|date[_-]?(?:published|posted)?"
    r"|(?:date\.)?issued|firstpublishedtime|release_date)",
    re.IGNORECASE,
)
_STRUCTURED = re.compile(r'"date(?:Published|Posted)"\s*:\s*"([^"]{8,40})"')
_LABEL = re.compile(
    r"(?:[发發][布佈表帖稿文]|刊登|上架|\b(?:published|posted|listed)\b)\s*(?:日期|[时時][间間]|[于於]|on|date)?\W{0,4}",
    re.I,
)
# Before or after a date, these give it another meaning.
_OTHER_MEANING = re.compile(
    r"截止|地点|报名|有效|入住|举行|举办|活动|会议|考试|面试|开始|结束|成立|注册|今天|更新|修改|[至于於][^\w]*$"
    r"|\b(?:deadline|until|clos|expir|availab|start|today|updat|modif|edited|join|event|when)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[，。；]|[a-z]{2}\.\s+[A-Z]|[a-z\d]\.$")
_MARKED = """
    time, [class*=date i], [class*=time i]:not([class*=timeline i]), [class*=byline i], [class*=meta i], [class*=pub i]
"""
_BYLINE = re.compile(
    r"\W*(?:\d|by\b|date:|[一二].{3}年|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? |" + _MONTH + r" \d)"
    r"|.*(?:[来來]源|作者|日期|[时時][间間]|\d:\d\d)",
    re.IGNORECASE,
)


def stated_date(document: Document) -> str | None:
    """From the metadata."""
    metas = document.select("meta[content], [itemprop=datePublished], [itemprop=datePosted]")
    values = [
        element.attr("content") or element.attr("datetime") or element.text
        for element in metas
        if _META.fullmatch(element.attr("itemprop") or element.attr("property") or element.attr("name") or "")
    ]
    scripts = document.select('script[type="application/ld+json"]')
    values += [value for script in scripts for value in _STRUCTURED.findall(script.text)]
    return next(filter(None, map(parse_date, values)), None)


def byline_date(heading: Element) -> str | None:
    """From the lines around the heading."""
    in_text = False
    for line, marked in _lines_around(heading):
        label = _LABEL.search(line)
        if label and (day := parse_date(line[label.end() : label.end() + 40])):
            return day
        in_text = in_text or bool(_SENTENCE.search(line))
        is_byline = marked or (not in_text and _BYLINE.match(line))
        if is_byline and len(line) <= MAX_BYLINE and not _OTHER_MEANING.search(line) and (day := parse_date(line)):
            return day
    return None


def text_date(text: str) -> str | None:
    """From either end of the main text: a date that is labelled, or that signs off a notice on a line of its own."""
    if len(text) > 2 * BYLINE_REACH:
        text = f"{text[:BYLINE_REACH]} {text[-BYLINE_REACH:]}"
    for label in _LABEL.finditer(text):
        line_start = text.rfind("\n", max(label.start() - 30, 0), label.start())
        if (line_start >= 0 or label.start() < 30) and (day := parse_date(text[label.end() : label.end() + 22])):
            return day
    last = text[text.rfind("\n") + 1 :].strip()
    return parse_date(last) if len(last) <= 13 and "年" in last[:6] else None


def parse_date(text: str) -> str | None:
    """The first date in `text`, as YYYY-MM-DD."""
    text = _IN_CHARACTERS.sub(lambda match: _in_figures(match[0]), unicodedata.normalize("NFKC", text[:200].strip()))
    for match in sorted(filter(None, (pattern.search(text) for pattern in _DATES)), key=lambda match: match.start()):
        month = int(match["m"]) if match["m"].isdigit() else _MONTHS.index(match["m"][:3].casefold()) + 1
        try:
            return date(int(match["y"]), month, int(match["d"])).isoformat()
        except ValueError:
            continue
    return None


def _in_figures(text: str) -> str:
    return re.sub(r"(\d?)十(\d?)", lambda ten: f"{ten[1] or 1}{ten[2] or 0}", text.translate(_DIGITS))


def _lines_around(heading: Element) -> Iterator[tuple[str, bool]]:
    """Each line, and whether its markup says that it holds a date or a byline."""
    passed = 0
    for node in islice(heading.following, 300):
        if not isinstance(node, Text) and not (isinstance(node, Element) and node.tag == "time"):
            continue
        element = node.parent if isinstance(node, Text) else node
        if not isinstance(element, Element) or not (node.text.strip() or element is node) or _is_elsewhere(element):
            continue
        line = one_line(" ".join(islice((element.closest(BLOCKS) or element).stripped_strings, 30))[:1000])
        marked = element.matches(_MARKED) or bool(element.parent and element.parent.matches(_MARKED))
        if element is node:
            yield (
                element.attr("datetime") or "",
                not _OTHER_MEANING.search(element.html[:200] + line.partition(node.text or "\0")[0]),
            )
        else:
            yield line if len(line) <= MAX_BYLINE else one_line(node.text[:1000]), marked
        if (passed := passed + size(node.text)) > BYLINE_REACH:
            break
    for sibling in islice(heading.previous_siblings, 4):
        if isinstance(sibling, Element) and sibling.matches(_MARKED):
            yield sibling.attr("datetime") or one_line(sibling.text[:1000]), True


def _is_elsewhere(element: Element) -> bool:
    """In a menu, a footer or the teaser of another page."""
    if element.closest("nav, aside, body > footer, .footer, #footer, .sidebar, #sidebar"):
        return True
    teaser = entry(element.closest(BLOCKS) or element)
    return repeats(teaser) and any(size(link.text) > 24 for link in teaser.select("a")[:3])
