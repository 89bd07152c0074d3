"""Words to TF-IDF vectors.

The IDF is fixed, not counted during the crawl: a focused crawl sees its own topic on most
pages, and would learn that the topic's words are worthless.
"""

from collections import Counter
from functools import lru_cache

import numpy as np
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from topiccrawl.text.chinese import idf_table
from topiccrawl.text.vector import DEFAULT_IDF, DIMENSIONS, Vector
from topiccrawl.text.words import HAN_RUN, Segmenter

_STOP_WORDS = frozenset(Segmenter().cut(" ".join(ENGLISH_STOP_WORDS)).split())
_hasher = FeatureHasher(DIMENSIONS, input_type="pair", alternate_sign=False, dtype=np.float32)


@lru_cache(maxsize=2**17)
def idf(word: str) -> float:
    """0 for a word that says nothing about a subject: a stop word, a number or a single character."""
    if len(word) < 2 or word in _STOP_WORDS or not word[-1].isalpha():
        return 0.0
    return min(idf_table().get(word, DEFAULT_IDF), DEFAULT_IDF) if HAN_RUN.match(word) else DEFAULT_IDF


def vectors(texts: list[list[str]]) -> list[Vector]:
    """The TF-IDF vector of each list of words."""
    counts = (Counter(words).items() for words in texts)
    rows = _hasher.transform([(word, n * weight) for word, n in row if (weight := idf(word))] for row in counts)
    spans = zip(rows.indptr[:-1], rows.indptr[1:], strict=True)
    return [Vector(rows.indices[start:end], rows.data[start:end]) for start, end in spans]
