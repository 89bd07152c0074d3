"""The words that set a crawl's saved pages apart from its others."""

from collections import Counter
from collections.abc import Iterable
from math import exp, log
from typing import NamedTuple

from topiccrawl.store.pages import StoredPage
from topiccrawl.text.terms import idf
from topiccrawl.text.vector import DEFAULT_IDF
from topiccrawl.text.words import Segmenter

OPENING = 1500  # bytes of each page
MIN_PAGES, MIN_LIFT, MIN_IDF = 2, 2.5, 6.0
# Where few pages are off topic, a word's IDF says how usual it is. One of the rarest is in this share of the pages.
USUAL_SHARE, PRIOR_PAGES = 0.04, 10


class Word(NamedTuple):
    spelling: str
    saved: float  # the share of the saved pages that have it
    others: float


def telling_words(
    saved: list[StoredPage], others: list[StoredPage], keywords: Iterable[str], dictionary: str, limit: int
) -> list[Word]:
    segmenter, spellings = Segmenter(dictionary), dict[str, Counter[str]]()

    def count(pages: list[StoredPage]) -> Counter[str]:
        having: Counter[str] = Counter()
        for page in pages:
            opening = page.text[:OPENING].encode()[:OPENING].decode(errors="ignore")
            stems = {segmenter.cut(word).strip(): word for word in set(segmenter.spelled(f"{page.title}\n{opening}"))}
            having.update(stems.keys())
            for stem, word in stems.items():
                spellings.setdefault(stem, Counter())[word] += 1
        return having

    on, off = count(saved), count(others)
    typed = {word for keyword in keywords for word in segmenter.cut(keyword).split()}
    merits = {}
    for stem, pages in on.items():
        usual = min(USUAL_SHARE * exp(DEFAULT_IDF - idf(stem)), 1)
        lift = (pages / len(saved)) / ((off[stem] + PRIOR_PAGES * usual) / (len(others) + PRIOR_PAGES))
        if pages >= MIN_PAGES and lift >= MIN_LIFT and stem not in typed and idf(stem) >= MIN_IDF:
            merits[stem] = pages * log(lift)
    return [
        Word(
            min(spellings[stem], key=lambda word: (-spellings[stem][word], word)),
            on[stem] / len(saved),
            off[stem] / (len(others) or 1),
        )
        for stem in sorted(merits, key=lambda stem: (-merits[stem], stem))[:limit]
    ]
