"""Words to TF-IDF vectors.

The IDF is fixed, not counted during the crawl: a focused crawl sees its own topic on most
pages, and would learn that the topic's words are worthless.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from xxhash import xxh32_intdigest

from topiccrawl.text.chinese import idf_table
from topiccrawl.text.vector import DEFAULT_IDF, DIMENSIONS, Vector
from topiccrawl.text.words import HAN_RUN, Segmenter

_STOP_WORDS = frozenset(
    Segmenter()
    .cut("""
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
    """)
    .split()
)


@lru_cache(maxsize=2**17)
def term(word: str) -> int:
    return xxh32_intdigest(word.encode()) % DIMENSIONS


@lru_cache(maxsize=2**17)
def idf(word: str) -> float:
    """0 for a word that says nothing about a subject: a stop word, a number or a single character."""
    if len(word) < 2 or word in _STOP_WORDS or word[-1].isdigit():
        return 0.0
    return min(idf_table().get(word, DEFAULT_IDF), DEFAULT_IDF) if HAN_RUN.match(word) else DEFAULT_IDF


def tf_idf(words: Iterable[str]) -> Vector:
    counts = Counter(words)
    terms = np.fromiter(map(term, counts), np.int32, len(counts))
    weights = np.fromiter(map(idf, counts), np.float32, len(counts)) * np.fromiter(counts.values(), np.float32)
    kept = weights > 0
    return Vector(terms[kept], weights[kept])
