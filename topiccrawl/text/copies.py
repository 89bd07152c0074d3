"""Whether two pages are one article, perhaps with small edits, or two postings from one template."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from topiccrawl.urls import digest

SKETCH = 6  # shingles; two copies that share 70% of theirs have none of these in common once in 1,400 times
MIN_SHARED = 0.8  # of the shorter text
MIN_LENGTH_RATIO = 0.6
# A typo may hit a number. Changed facts tell two pages apart when they are this share of all the changes.
MIN_FACT_SHARE = 0.25
MAX_COMPARED = 50_000  # characters; the time grows with the square

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HAN = "\u3400-\u9fff"
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# For verbose patterns.
MOMENT = rf"""
      (?:19|20)\d\d\s*[-/.年]\s*[01]?\d(?!\d)(?:\s*[-/.月]\s*[0-3]?\d(?!\d)日?|月)? | \d\d?月\d\d?日
    | (?:\d\d?\s)?{_MONTH}\s(?:\d\d?,?\s)?(?:19|20)\d\d | \d\d?:\d\d(?::\d\d(?:\.\d+)?)?
"""
COUNTER = r"""
      (?:[阅閱][读讀]|[浏瀏][览覽]|[点點][击擊赞贊]|[访訪][问問]|[评評][论論]
        |\b(?:views?|visitors?|visits|hits)\b)\D{0,6}\d[\d,]*
    | (?<!\d)(?<!\d[/:.-])\d[\d,]{0,12}\s?(?:views|comments|likes|reads|人?次?(?:阅读|浏览))(?!\w{0,2}\s?:)
"""
_CHANGES_BY_ITSELF = re.compile(f"{MOMENT} | {COUNTER}", re.VERBOSE)
PRICE = re.compile(r"[$£€¥]\s?\d[\d,.]*|\d[\d,.]{0,12}(?=\s?(?:k(?![a-z])|[元万萬室厅廳]|m2|平|pcm\b|per month|/月))")
_FIELD = re.compile(
    r"^\W*(?!.{0,4}(?:[来來]源|作者|[编編][辑輯]|原文|[转轉][载載自]|出[处處]|[链鏈]接|[标標][题題]|source|author|editor|via|by|orig|http))"
    r"[^\W\d][^:\n]{1,19}:[^\n]{1,40}$",
    re.MULTILINE,
)
_TOKEN = re.compile(rf"[{_HAN}]|[^\W\d_{_HAN}]+|\d+|\0\w+")
_TITLE_BREAK = re.compile(rf"\s[-–—·]\s|[|_:()\[\]【】〔〕]|(?<=[{_HAN}\W])[\s\-—]+|[\s\-—]+(?=[{_HAN}])")


class Text(NamedTuple):
    title: str
    text: str


def keys(page: Text) -> list[int]:
    """Numbers of which two copies share at least one. They hold the title, so one template's postings do not."""
    letters = "".join(page.text.split()).encode().ljust(12)
    eights = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))  # the 8 bytes that start at each place
    mixed = eights[:-4] * _MIX
    shingles = ((mixed ^ mixed >> 32) + eights[4:]) * _MIX  # of 12 bytes
    sketch = sorted(set(np.partition(shingles, min(20 * SKETCH, len(shingles) - 1))[: 20 * SKETCH].tolist()))[:SKETCH]
    parts = sorted(_title_parts(page.title), key=len)[-2:] or [""]
    whole = digest(f"{page.title} {page.text}".encode())
    return [whole, *(digest(f"{part} {shingle}".encode()) for part in parts for shingle in sketch)]


def are_copies(one: Text, other: Text) -> bool:
    """A title may gain a prefix or a suffix. Dates and counters may differ, but not prices or other facts."""
    parts, other_parts = _title_parts(one.title), _title_parts(other.title)
    return (parts <= other_parts or other_parts <= parts) and texts_agree(one.text, other.text)


def texts_agree(one: str, other: str, min_shared: float = MIN_SHARED) -> bool:
    if one == other:
        return True
    first, second = _tokens(one[:MAX_COMPARED]), _tokens(other[:MAX_COMPARED])
    shorter, longer = sorted((len(first), len(second)))
    if shorter < MIN_LENGTH_RATIO * longer or abs(len(one) - len(other)) > MAX_COMPARED:
        return False
    blocks = Indel.editops(first, second).as_matching_blocks()
    runs = [
        (block.a, block.b, block.size) for block in blocks if block.size >= 3 or not block.size
    ]  # shorter is chance
    if first != second and sum(size for *_, size in runs) < min_shared * shorter:
        return False
    changes, facts, at, other_at = 0, 0, 0, 0
    for start, other_start, size in runs:
        removed, added = set(first[at:start]), set(second[other_at:other_start])
        marks = {token[0] for token in removed - added} & {token[0] for token in added - removed}
        if "$" in marks:
            return False
        changes, facts = changes + bool(removed or added), facts + ("#" in marks)
        at, other_at = start + size, other_start + size
    return not facts or facts < MIN_FACT_SHARE * changes


def _plain(text: str) -> str:
    return _CHANGES_BY_ITSELF.sub(" ", unicodedata.normalize("NFKC", text).casefold())


def _title_parts(title: str) -> set[str]:
    return {"".join(re.findall(r"[\w+#]+", part)) for part in _TITLE_BREAK.split(_plain(title))} - {""}


def _tokens(text: str) -> list[str]:
    """Words and Chinese characters. A price is marked with $, and any other number or a field's value with #."""
    tokens = []
    for line in _plain(text).splitlines():
        is_field = _FIELD.match(line)
        found = _TOKEN.findall(PRICE.sub(lambda price: "\0" + re.sub(r"\D", "", price[0]) + " ", line))
        tokens += [f"${t[1:]}" if t[0] == "\0" else f"#{t}" if is_field or t.isdigit() else t for t in found]
    return tokens
