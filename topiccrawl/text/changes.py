"""Whether a page's text has changed, or only what changes by itself: clocks, counters and adverts."""

import re
import unicodedata
from itertools import pairwise

from topiccrawl.text.copies import COUNTER, MOMENT

MAX_LABEL = 24  # characters

_ADVERT = re.compile(r"\W*(?:(?:ads?|advert(?:isement)?|sponsored)\b|广告|廣告|推广|赞助)\s*(?:[:\]】|]|by\b|$)")
_TICKS = re.compile(
    rf"""  {COUNTER}
         | (?:\d+|an?)\s?(?:second|minute|min|hour|day|week|month|year)s?\sago | just\snow | \b(?:yesterday|today)\b
         | \d+\s?(?:秒|分[钟鐘]|小[时時]|天|周|[个個]?月|年)前 | 刚刚 | [今昨前]天
    """,
    re.VERBOSE,
)
_WHEN = re.compile(
    rf"""  {MOMENT} | \d\d?[/.]\d\d?[/.]\d{{4}} | (?<=\d)t(?=\d) | \b(?:[ap]m|utc|gmt|at)\b
         | \b(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\b | (?:星期|周)[一二三四五六日天]
    """,
    re.VERBOSE,
)
# Any other date or time is a fact, such as a deadline.
_CLOCK = re.compile(
    r"\b(?:now|today|current|generated|rendered|served|updated|refreshed|(?:server|local) time|clock)\b"
    r"|今[天日]|[当當]前|[现現]在|更新|刷新|生成|北京时间|\d:\d\d:(?!00)\d\d"
)
_DUE = re.compile(r"deadline|clos|until|expir|apply|start|availab|interview|截止|报名|有效|考试|面试|入住")
_WORDS = re.compile(r"\w+|[$£€¥+#%]")


def has_changed(before: str, now: str) -> bool:
    return before != now and _substance(before) != _substance(now)


def _substance(text: str) -> list[str]:
    lines = unicodedata.normalize("NFKC", text).casefold().splitlines()
    kept = [line for line in lines if line.strip() and not _ADVERT.match(line)]
    return [word for before, line in pairwise(["", *kept]) for word in _words(line, before)]


def _words(line: str, before: str) -> list[str]:
    """A date on a line of its own may have its label on the line before."""
    timeless = _WORDS.findall(_TICKS.sub(" ", _WHEN.sub(" ", line)))
    is_clock = _CLOCK.search(line) and not _DUE.search(line) if timeless else not _DUE.search(before[-MAX_LABEL:])
    return timeless if is_clock else _WORDS.findall(_TICKS.sub(" ", line))
