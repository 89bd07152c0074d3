"""A page's links set against the topic: the cues and traits by which strategies rank them."""

import re
import struct
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from topiccrawl.evidence import REACH, TRAIT_COLUMNS, Cue, Trait, link_name
from topiccrawl.page.page import Anchor
from topiccrawl.reading import Sightings
from topiccrawl.text.matching import Matcher
from topiccrawl.text.terms import first_terms, idf, term
from topiccrawl.text.words import Segmenter
from topiccrawl.urls import origin, url_id

# The weight of keywords at which a short text counts as half a match. One full keyword gives 2/3.
HALF_MATCH = 0.5
# One word of a longer keyword has this share of its weight: 扩展 for 浏览器扩展.
PART_WEIGHT = 0.15
HALF_FRESH = 30  # days
REMEMBERED = 2**12  # links and texts: those of menus come again on every page

_NUMBERS = re.compile(r"\b(?=[a-f]*\d)[\da-f]{6,}\b|\d+")
_NOISE = re.compile(r"\b(?=[a-f]*\d)[\da-f]{6,}\b|\.(?:s?html?|php|aspx?|jsp)\b|/")
_VALUES = re.compile(r"=[^&]*")
_PLACE = struct.Struct("4i")
_OWN_TRAITS = Trait.GROUPS.columns.start  # the others depend on the page


class _Sighting(NamedTuple):
    id: int
    cues: tuple[float, ...]  # from ANCHOR to FRESH
    traits: bytes
    link: Anchor


class Sighter:
    def __init__(self, keywords: dict[str, float], segmenter: Segmenter, since: date | None) -> None:
        self._since = since or date.min
        spelled = ((segmenter.spelled(keyword), weight) for keyword, weight in keywords.items())
        parts = {word: PART_WEIGHT * weight for words, weight in spelled if words[1:] for word in words if idf(word)}
        self._cut, self._weights = segmenter.cut, [*keywords.values(), *parts.values()]
        self._matcher = Matcher([*keywords, *parts], segmenter)
        self._sight, self._read = lru_cache(REMEMBERED)(self._sight_link), lru_cache(REMEMBERED)(self._read_text)

    def __call__(self, url: str, links: Sequence[Anchor]) -> Sightings:
        """One sighting for each URL, however often the page at `url` links to it."""
        seen: dict[int, _Sighting] = {}
        for new in (self._sight(link) for link in links if not link.nofollow):
            if old := seen.get(new.id):
                fuller = new if len(new.link.text) > len(old.link.text) else old
                new = _Sighting(new.id, tuple(map(max, old.cues, new.cues)), fuller.traits, fuller.link)
            seen[new.id] = new
        seen.pop(url_id(url), None)
        cues = np.zeros((len(seen), len(Cue)), np.float32)
        traits = np.zeros((len(seen), len(TRAIT_COLUMNS)), np.int32)
        if seen:
            cues[:, Cue.SEEN] = 1
            cues[:, Cue.ANCHOR : Cue.FRESH + 1] = [sighting.cues for sighting in seen.values()]
            cues[:, Cue.HUB] = np.maximum(cues[:, Cue.ANCHOR], cues[:, Cue.CONTEXT]).sum() / len(seen)
            own = np.frombuffer(b"".join([sighting.traits for sighting in seen.values()]), np.int32)
            traits[:, :_OWN_TRAITS] = own.reshape(len(seen), -1)
            _add_kin(traits, term(url), link_name(np.fromiter(seen, np.int64)))
        return Sightings(
            ids=list(seen),
            urls=[sighting.link.url for sighting in seen.values()],
            anchors=[sighting.link.text for sighting in seen.values()],
            cues=cues,
            nofollow=[url for url in {link.url: None for link in links if link.nofollow} if url_id(url) not in seen],
            traits=traits,
        )

    def recall(self, ids: Sequence[int], anchors: Sequence[str]) -> Sightings:
        """For a stored page, of whose links only the texts are kept."""
        cues = np.zeros((len(ids), len(Cue)), np.float32)
        cues[:, Cue.SEEN], cues[:, Cue.ANCHOR] = 1, [self._read(text, 1)[0] for text in anchors]
        return Sightings(
            list(ids), [""] * len(ids), list(anchors), cues, np.zeros((len(ids), len(TRAIT_COLUMNS)), np.int32), []
        )

    def _sight_link(self, link: Anchor) -> _Sighting:
        host = origin(link.url)
        path, _, query = link.url[len(host) :].partition("?")
        folders = path.rstrip("/").split("/")
        shape = f"{host} {_unnumbered(path.split('/')[1])} {len(folders)} {query and _VALUES.sub('', query)}"
        folder = f"{host}{_unnumbered('/'.join(folders[:-1]))}/"
        anchor, anchor_terms = self._read(link.text, Trait.ANCHOR_WORDS.width)
        context, context_terms = self._read(link.context, Trait.CONTEXT_WORDS.width)
        name, name_terms = self._read(_NOISE.sub(" ", unquote(f"{path} {query}")), -Trait.URL_WORDS.width)
        place = _PLACE.pack(term(host), term(shape), term(folder), term(f"{host} {link.block}"))
        traits = place + anchor_terms + name_terms + context_terms
        matches, fresh = (anchor, context, name), 0.0
        if link.date and (day := date.fromisoformat(link.date)) < self._since:
            matches = (0, 0, 0)  # its page would not be saved
        elif link.date:
            fresh = HALF_FRESH / (HALF_FRESH + max((date.today() - day).days, 0))
        return _Sighting(url_id(link.url), (*matches, link.pager, link.feed, fresh), traits, link)

    def _read_text(self, text: str, terms: int) -> tuple[float, bytes]:
        """How well it matches the keywords, and its first terms: for a negative number, its last."""
        cut = self._cut(text)
        weight = sum(map(self._weights.__getitem__, set(self._matcher.find(cut))))
        words = cut.split(maxsplit=6 * terms)[: 6 * terms] if terms > 0 else cut.split()[::-1]
        return weight / (weight + HALF_MATCH), first_terms(words, abs(terms))


@lru_cache(REMEMBERED)
def _unnumbered(text: str) -> str:
    return _NUMBERS.sub("0", text)


def _add_kin(traits: NDArray[np.int32], page: int, names: NDArray[np.int64]) -> None:
    blocks = traits[:, Trait.BLOCK.columns.start]
    traits[:, Trait.GROUPS.columns.start] = link_name(blocks + page)
    order = np.argsort(blocks, kind="stable")
    names, blocks = names[order], blocks[order]
    for step in range(1, REACH + 1):
        together, column = blocks[step:] == blocks[:-step], Trait.NEIGHBOURS.columns.start + 2 * (step - 1)
        traits[order[step:], column] = names[:-step] * together
        traits[order[:-step], column + 1] = names[step:] * together
