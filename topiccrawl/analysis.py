"""A response set against the topic. A pure function from bytes to plain data, so that it can run anywhere."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from urllib.parse import unquote

import numpy as np

from topiccrawl.evidence import Cue
from topiccrawl.page.dom import one_line
from topiccrawl.page.links import Anchor
from topiccrawl.page.reader import Page, read_page
from topiccrawl.reading import Passage, Reading, Sightings
from topiccrawl.reasons import Reason
from topiccrawl.text.decoding import decode
from topiccrawl.text.matching import Matcher
from topiccrawl.text.terms import tf_idf
from topiccrawl.text.words import Segmenter
from topiccrawl.topic import Topic
from topiccrawl.urls import digest, origin, url_id

# The weight of keywords at which a short text counts as half a match. One full keyword gives 2/3.
HALF_MATCH = 0.5


class Analyser:
    def __init__(self, topic: Topic, keywords: dict[str, float]) -> None:
        self._topic = topic
        self._keywords = list(keywords.items())
        self._segmenter = Segmenter(topic.dictionary)
        self._matcher = Matcher(keywords, self._segmenter)
        self._required = Matcher(topic.require, self._segmenter)
        self._excluded = Matcher(topic.exclude, self._segmenter)

    def __call__(self, body: bytes, url: str) -> Reading | Reason:
        if (b"\0" in body[:1024] and body[:2] not in (b"\xff\xfe", b"\xfe\xff")) or not (decoded := decode(body)):
            return Reason.NOT_A_PAGE
        return self.read(read_page(decoded[0], url, decoded[1]))

    def read(self, page: Page) -> Reading:
        lines = [one_line(line) for line in page.text.splitlines()]
        around_links = [text for link in page.links for text in _texts(link)]
        cuts = self._segmenter.cut_lines([page.title, *lines, *around_links])
        hits = self._hits(cuts)
        title, text = cuts[page.title], "|".join(cuts[line] for line in lines)
        title_words, text_words = title.split(), text.split()
        return Reading(
            title=page.title,
            text=page.text,
            language=page.language,
            published=page.published,
            fingerprint=digest("".join(f"{page.title}|{page.text}".split()).encode()),
            refusal=self._refusal(page, f"{title}|{text}"),
            heading=Passage(tf_idf(title_words), self._count([page.title], hits), len(title_words)),
            body=Passage(tf_idf(text_words), self._count(lines, hits), len(text_words)),
            links=self._sightings(page, hits),
        )

    def _hits(self, cuts: dict[str, str]) -> dict[str, list[int]]:
        """The keywords in each line that has any."""
        lines, ends = list(cuts), list(accumulate(len(cut) + 1 for cut in cuts.values()))
        hits: dict[str, list[int]] = {}
        for keyword, position in self._matcher.find("\n".join(cuts.values())):
            hits.setdefault(lines[bisect_right(ends, position)], []).append(keyword)
        return hits

    def _count(self, lines: Iterable[str], hits: dict[str, list[int]]) -> dict[str, int]:
        return Counter(self._keywords[keyword][0] for line in lines for keyword in hits.get(line, ()))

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

    def _sightings(self, page: Page, hits: dict[str, list[int]]) -> Sightings:
        """One sighting for each URL, however often the page links to it."""
        weights = {line: sum(self._keywords[keyword][1] for keyword in set(found)) for line, found in hits.items()}
        match = {line: weight / (weight + HALF_MATCH) for line, weight in weights.items()}
        itself = url_id(page.url)
        anchors: dict[int, Anchor] = {}
        cues: dict[int, tuple[float, ...]] = {}
        for link in page.links:
            if (key := url_id(link.url)) != itself:
                row = (1.0, 0.0, *(match.get(text, 0.0) for text in _texts(link)), link.pager)
                cues[key] = tuple(map(max, row, cues[key])) if key in cues else row
                if key not in anchors or len(link.text) > len(anchors[key].text):
                    anchors[key] = link
        return Sightings(
            ids=list(anchors),
            urls=[link.url for link in anchors.values()],
            anchors=[link.text for link in anchors.values()],
            cues=np.array(list(cues.values()), np.float32).reshape(-1, len(Cue)),
        )


def _texts(link: Anchor) -> tuple[str, str, str]:
    """Where keywords are looked for, in the order of the cues."""
    return link.text, link.context, one_line(unquote(link.url[len(origin(link.url)) :]))
