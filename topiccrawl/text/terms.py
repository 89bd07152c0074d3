"""Words to TF-IDF vectors.

The IDF is fixed, not counted during the crawl: a focused crawl sees its own topic on most
pages, and would learn that the topic's words are worthless.
"""

import struct
from collections import Counter
from collections.abc import Iterable
from itertools import compress, islice

import numpy as np
from xxhash import xxh32_intdigest

from topiccrawl.text.chinese import idf_table
from topiccrawl.text.memo import Memo
from topiccrawl.text.vector import DEFAULT_IDF, DIMENSIONS, Vector
from topiccrawl.text.words import HAN_RUN, Segmenter

_COMMON_ENGLISH = """
    a about above after again against all almost along already also although always am among an and another any
    are around as at be became because become been before being below between both but by called came can cannot
    come could did do does doing done down during each either else enough even ever every few first for from
    further get give go got had has have having he her here herself him himself his how however i if in including
    into is it its itself just known later least less like made make many may me might more most much must my
    neither never new no nor not now of off often on once one only onto or other our out over own per perhaps
    rather said same say see seen several shall she should since so some still such take than that the their them
    themselves then there therefore these they this those though three through thus to too toward two under until
    up upon us use used very via want was way we well were what when where whether which while who whom whose why
    will with within without would yet you your don doesn isn ll ve re
    january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep oct nov dec monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat
"""
_CHINESE_DATES = """
    一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月 星期 星期一 星期二 星期三 星期四 星期五 星期六
    星期日 星期天 周一 周二 周三 周四 周五 周六 周日

"""
_STOP_WORDS = frozenset(Segmenter().cut(_COMMON_ENGLISH).split() + _CHINESE_DATES.split())
_ENTRY, _ENTRIES = struct.Struct("if"), np.dtype([("term", "i4"), ("idf", "f4")])


def term(word: str) -> int:
    """Never 0, which stands for no term."""
    return xxh32_intdigest(word.encode()) % (DIMENSIONS - 1) + 1


def idf(word: str) -> float:
    """0 for a word that says nothing about a subject: a stop word, a number, a date or a single character."""
    if len(word) < 2 or word in _STOP_WORDS or word[0].isdigit():
        return 0.0
    return idf_table().get(word, DEFAULT_IDF) if HAN_RUN.match(word) else DEFAULT_IDF


# A word's term and IDF as bytes, of which many join into an array at once. Empty for a word that says nothing.
_entry = Memo(lambda word: _ENTRY.pack(term(word), weight) if (weight := idf(word)) else b"").__getitem__


def tf_idf(words: Iterable[str]) -> Vector:
    counts = Counter(words)
    packed = list(map(_entry, counts))
    entries = np.frombuffer(b"".join(packed), _ENTRIES)
    return Vector(entries["term"].copy(), entries["idf"] * np.fromiter(compress(counts.values(), packed), np.float32))


def first_terms(words: Iterable[str], limit: int) -> bytes:
    """The first distinct terms that say something, as 32-bit numbers, padded with 0."""
    entries = b"".join(dict.fromkeys(islice(filter(None, map(_entry, words)), 2 * limit)))
    return memoryview(entries).cast("i")[: 2 * limit : 2].tobytes().ljust(4 * limit, b"\0")
