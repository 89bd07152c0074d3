"""A response set against the topic. A pure function from bytes to plain data, so that it can run anywhere."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate
from urllib.parse import unquote

import numpy as np

from topiccrawl.evidence import Cue, Trait
from topiccrawl.page.dom import one_line
from topiccrawl.page.download import Download
from topiccrawl.page.reader import Page, read_page
from topiccrawl.reading import Passage, Reading, Sightings
from topiccrawl.reasons import Reason
from topiccrawl.sightings import sightings, texts_of
from topiccrawl.text.copies import PRICE
from topiccrawl.text.decoding import decode
from topiccrawl.text.matching import Matcher
from topiccrawl.text.meaning import Meaning
from topiccrawl.text.terms import idf, term, tf_idf
from topiccrawl.text.words import Segmenter
from topiccrawl.topic import Topic
from topiccrawl.urls import digest, site

# The weight of keywords at which a short text counts as half a match. One full keyword gives 2/3.
HALF_MATCH = 0.5
# Around a link, one word of a longer keyword has this share of its weight: 扩展 for 浏览器扩展.
PART_WEIGHT = 0.15
OPENING = 500  # characters of a page that the model reads


class Analyser:
    def __init__(
        self, topic: Topic, keywords: dict[str, float], model: str | None = None, keep_html: bool = False
    ) -> None:
        self._topic, self._keep_html = topic, keep_html
        self._segmenter = Segmenter(topic.dictionary)
        words = {keyword: self._segmenter.spelled(keyword) for keyword in keywords}
        parts = {
            word: PART_WEIGHT * weight
            for keyword, weight in keywords.items()
            for word in words[keyword]
            if len(words[keyword]) > 1 and idf(word)
        }
        self._keywords, self._weights = list(keywords), [*keywords.values(), *parts.values()]
        self._matcher = Matcher([*keywords, *parts], self._segmenter)
        self._required = Matcher(topic.require, self._segmenter)
        self._excluded = Matcher(topic.exclude, self._segmenter)
        self._meaning = Meaning(model, keywords) if model else None

    def __call__(self, download: Download) -> Reading | Reason:
        if not download.is_html:
            return Reason.NOT_A_PAGE
        encoding = download.encoding
        html = decode(download.body, encoding)
        page = read_page(html, download.url, encoding, download.robots)
        return page if isinstance(page, Reason) else replace(self.read(page), html=html if self._keep_html else None)

    def read(self, page: Page) -> Reading:
        lines = [one_line(line) for line in page.text.splitlines()]
        around_links = [text for link in page.links for text in texts_of(link)]
        cuts = self._segmenter.cut_lines([page.title, *lines, *around_links])
        hits = self._hits(cuts)
        title, text = cuts[page.title], "|".join(cuts[line] for line in lines)
        title_words, text_words = title.split(), text.split()
        heading = Passage(tf_idf(title_words), self._count([page.title], hits), len(title_words))
        body = Passage(tf_idf(text_words), self._count(lines, hits), len(text_words))
        links, meaning = sightings(page.url, page.links, cuts, self._matches(hits)), 0.0
        if self._meaning:
            meaning, *links.cues[:, Cue.MEANING] = self._meaning(
                [f"{page.title}. {page.text[:OPENING]}", *links.anchors]
            )
        return Reading(
            title=page.title,
            text=page.text,
            language=page.language,
            published=page.published,
            canonical=page.canonical,
            gist=_gist(page, heading, body, links, self._segmenter.cut(unquote(page.url))),
            refusal=self._refusal(page, f"{title}|{text}"),
            heading=heading,
            body=body,
            meaning=meaning,
            links=links,
        )

    def _hits(self, cuts: dict[str, str]) -> dict[str, list[int]]:
        """The keywords in each line that has any."""
        lines, ends = list(cuts), list(accumulate(len(cut) + 1 for cut in cuts.values()))
        hits: dict[str, list[int]] = {}
        for keyword, position in self._matcher.find("\n".join(cuts.values())):
            hits.setdefault(lines[bisect_right(ends, position)], []).append(keyword)
        return hits

    def _count(self, lines: Iterable[str], hits: dict[str, list[int]]) -> dict[str, int]:
        numbers = Counter(number for line in lines for number in hits.get(line, ()))
        return {self._keywords[number]: count for number, count in numbers.items() if number < len(self._keywords)}

    def _matches(self, hits: dict[str, list[int]]) -> dict[str, float]:
        weights = {line: sum(self._weights[keyword] for keyword in set(found)) for line, found in hits.items()}
        return {line: weight / (weight + HALF_MATCH) for line, weight in weights.items()}

    def _refusal(self, page: Page, cut: str) -> Reason | None:
        if page.kind:
            return page.kind
        if any(self._excluded.find(cut)):
            return Reason.EXCLUDED
        if len({number for number, _ in self._required.find(cut)}) < len(self._topic.require):
            return Reason.NOT_REQUIRED
        if self._topic.since and page.published and page.published < self._topic.since.isoformat():
            return Reason.TOO_OLD
        return None


def _gist(page: Page, heading: Passage, body: Passage, links: Sightings, url_words: str) -> int:
    """A hash of the page's own words and prices. All the lists of a site have the same: what is new there is links."""
    if page.kind == Reason.LIST:
        return digest(site(page.url).encode())
    terms, weights = map(np.concatenate, zip(heading.vector, body.vector, strict=True))
    borrowed = np.append(links.traits[:, Trait.ANCHOR_WORDS.columns], [term(word) for word in url_words.split()])
    own = ~np.isin(terms, borrowed, kind="table")
    total = int((terms[own].astype(np.int64) ** 2 * weights[own].astype(np.int64)).sum())
    return digest(f"{site(page.url)} {total} {PRICE.findall(f'{page.title} {page.text[:1000]}'.lower())}".encode())
