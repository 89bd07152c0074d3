"""A response set against the topic. A pure function from bytes to plain data, so that it can run anywhere."""

from collections import Counter
from urllib.parse import unquote

import numpy as np

from topiccrawl.evidence import Cue, Trait
from topiccrawl.formats.reader import read_download
from topiccrawl.page.download import Download
from topiccrawl.page.page import Page
from topiccrawl.reading import Passage, Reading, Recalled, Sightings, Wanted
from topiccrawl.reasons import Reason
from topiccrawl.sightings import Sighter
from topiccrawl.text.copies import PRICE
from topiccrawl.text.matching import Matcher, acronyms
from topiccrawl.text.meaning import Meaning
from topiccrawl.text.terms import term, tf_idf
from topiccrawl.text.words import Segmenter
from topiccrawl.topic import Topic
from topiccrawl.urls import digest, site

OPENING = 500  # characters of a page that the model reads
_PAGES_ALL_THE_SAME = (Reason.LIST, Reason.STUB, Reason.NO_TEXT)  # to a general crawler, though they are no content


class Analyser:
    def __init__(self, topic: Topic, keywords: dict[str, float], wanted: Wanted = Wanted()) -> None:  # noqa: B008
        self._topic, self._wanted = topic, wanted
        self._segmenter = Segmenter(topic.dictionary, acronyms([*keywords, *topic.require, *topic.exclude]))
        self._keywords, self._matcher = list(keywords), Matcher(keywords, self._segmenter)
        self._sighter = Sighter(keywords, self._segmenter, topic.since)
        self._required = Matcher(topic.require, self._segmenter)
        self._excluded = Matcher(topic.exclude, self._segmenter)
        self._meaning = Meaning(wanted.model, keywords) if wanted.model else None

    def __call__(self, download: Download | Recalled) -> Reading | Reason:
        if isinstance(download, Recalled):
            return self._read(download, self._sighter.recall(download.ids, download.anchors))
        page = read_download(download, with_media=self._wanted.media)
        if isinstance(page, Reason):
            return page
        reading = self._read(page, self._sighter(page.url, page.links))
        html = page.html if self._wanted.html else None
        return reading._replace(is_html=page.html is not None, html=html, media=page.media)

    def _read(self, page: Page | Recalled, links: Sightings) -> Reading:
        title, text = self._segmenter.cut(page.title), self._segmenter.cut(page.text)
        heading, body = self._passage(title), self._passage(text)
        refusal, meaning = self._refusal(page, f"{title}|{text}"), 0.0
        if self._meaning:
            # Apart, as a batch is padded to its longest text.
            (meaning,) = self._meaning([f"{page.title}. {page.text[:OPENING]}"])
            links.cues[:, Cue.MEANING] = self._meaning(links.anchors)
        return Reading(
            title=page.title,
            text=page.text,
            language=page.language,
            published=page.published,
            canonical=page.canonical,
            gist=self._gist(page, refusal, heading, body, links),
            refusal=refusal,
            heading=heading,
            body=body,
            meaning=meaning,
            links=links,
            bars=page.bars,
        )

    def _passage(self, cut: str) -> Passage:
        words, hits = cut.split(), Counter(map(self._keywords.__getitem__, self._matcher.find(cut)))
        return Passage(tf_idf(words), dict(hits), len(words))

    def _refusal(self, page: Page | Recalled, cut: str) -> Reason | None:
        for bar in page.bars:
            if not (self._wanted.every_page and bar in _PAGES_ALL_THE_SAME):
                return bar
        if self._topic.exclude and self._excluded.find(cut):
            return Reason.EXCLUDED
        if self._topic.require and len(set(self._required.find(cut))) < len(self._topic.require):
            return Reason.NOT_REQUIRED
        if self._topic.since and page.published and page.published < self._topic.since.isoformat():
            return Reason.TOO_OLD
        return None

    def _gist(
        self, page: Page | Recalled, refusal: Reason | None, heading: Passage, body: Passage, links: Sightings
    ) -> int:
        """A hash of the page's own words and prices. A site's lists all have the same: what is new there is links."""
        if refusal in (Reason.LIST, Reason.FEED):
            return digest(site(page.url).encode())
        terms, weights = map(np.concatenate, zip(heading.vector, body.vector, strict=True))
        url_terms = [term(word) for word in ["", *self._segmenter.cut(unquote(page.url)).split()]]
        borrowed = np.sort(np.append(links.traits[:, Trait.ANCHOR_WORDS.columns], url_terms))
        own = borrowed.take(borrowed.searchsorted(terms), mode="clip") != terms
        total = int((terms[own].astype(np.int64) ** 2 * weights[own].astype(np.int64)).sum())
        return digest(f"{site(page.url)} {total} {PRICE.findall(f'{page.title} {page.text[:1000]}'.lower())}".encode())
