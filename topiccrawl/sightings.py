"""A page's links set against the topic: the cues and traits by which strategies rank them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from topiccrawl.evidence import REACH, TRAIT_COLUMNS, Cue, Trait, link_name
from topiccrawl.page.dom import one_line
from topiccrawl.page.links import Anchor
from topiccrawl.reading import Sightings
from topiccrawl.text.terms import idf, term
from topiccrawl.urls import origin, url_id

_NUMBERS = re.compile(r"\b(?=[a-f]*\d)[\da-f]{6,}\b|\d+")
_NOISE = re.compile(r"\b(?=[a-f]*\d)[\da-f]{6,}\b|\.(?:s?html?|php|aspx?|jsp)\b")
_VALUES = re.compile(r"=[^&]*")


def texts_of(link: Anchor) -> tuple[str, str, str]:
    """Where keywords are looked for: the anchor, the context and the URL."""
    return link.text, link.context, _readable(link.url)


def sightings(url: str, links: list[Anchor], cuts: Mapping[str, str], matches: Mapping[str, float]) -> Sightings:
    """One sighting for each URL, however often the page at `url` links to it.

    `cuts` has the words of each of the links' texts, and `matches` how well a text matches the keywords, if at all.
    """
    anchors: dict[int, Anchor] = {}
    cues: dict[int, tuple[float, ...]] = {}
    for link in links:
        if link.nofollow:
            continue
        key = url_id(link.url)
        row = (*(matches.get(text, 0.0) for text in texts_of(link)), link.pager)
        cues[key] = tuple(map(max, row, cues[key])) if key in cues else row
        if key not in anchors or len(link.text) > len(anchors[key].text):
            anchors[key] = link
    itself = url_id(url)
    anchors.pop(itself, None)
    cues.pop(itself, None)

    matrix = np.zeros((len(cues), len(Cue)), np.float32)
    if cues:
        matrix[:, [Cue.ANCHOR, Cue.CONTEXT, Cue.URL, Cue.PAGER]] = list(cues.values())
        matrix[:, Cue.SEEN] = 1
        matrix[:, Cue.HUB] = np.maximum(matrix[:, Cue.ANCHOR], matrix[:, Cue.CONTEXT]).mean()
    rows = [_traits(link, url, cuts) for link in anchors.values()]
    traits = np.zeros((len(rows), len(TRAIT_COLUMNS)), np.int32)
    if rows:
        traits[:, : len(rows[0])] = rows
        _add_neighbours(traits, np.array([link_name(key) for key in anchors]))
    return Sightings(
        ids=list(anchors),
        urls=[link.url for link in anchors.values()],
        anchors=[link.text for link in anchors.values()],
        cues=matrix,
        nofollow=[url for url in {link.url: None for link in links if link.nofollow} if url_id(url) not in cues],
        traits=traits,
    )


def _add_neighbours(traits: NDArray[np.int32], names: NDArray[np.int64]) -> None:
    order = np.argsort(traits[:, Trait.GROUPS.columns.start], kind="stable")
    names, groups = names[order], traits[order, Trait.GROUPS.columns.start]
    for step in range(1, REACH + 1):
        together, column = groups[step:] == groups[:-step], Trait.NEIGHBOURS.columns.start + 2 * (step - 1)
        traits[order[step:], column] = names[:-step] * together
        traits[order[:-step], column + 1] = names[step:] * together


def _traits(link: Anchor, url: str, cuts: Mapping[str, str]) -> tuple[int, ...]:
    host, shape, folder = _url_traits(link.url)
    return (
        host,
        shape,
        folder,
        term(f"{host} {link.block}"),
        *_terms(cuts[link.text], Trait.ANCHOR_WORDS.width),
        *_terms(" ".join(cuts[_readable(link.url)].split()[::-1]), Trait.URL_WORDS.width),
        *_terms(cuts[link.context], Trait.CONTEXT_WORDS.width),
        term(f"{url} {link.block}"),
    )


@lru_cache(maxsize=2**14)
def _readable(url: str) -> str:
    return one_line(_NOISE.sub(" ", unquote(url[len(origin(url)) :])))


@lru_cache(maxsize=2**14)
def _url_traits(url: str) -> tuple[int, int, int]:
    host = origin(url)
    path, _, query = url[len(host) :].partition("?")
    folders = path.rstrip("/").split("/")
    first, fields = _NUMBERS.sub("0", path.split("/")[1]), _VALUES.sub("", query)
    folder = _NUMBERS.sub("0", "/".join(folders[:-1]))
    return term(host), term(f"{host} {first} {len(folders)} {fields}"), term(f"{host}{folder}/")


@lru_cache(maxsize=2**14)
def _terms(cut: str, limit: int) -> tuple[int, ...]:
    """The first distinct words that mean something, padded with 0."""
    words = dict.fromkeys(islice(filter(idf, cut.split(maxsplit=6 * limit)[: 6 * limit]), 2 * limit))
    return (*map(term, words), *(0,) * limit)[:limit]
