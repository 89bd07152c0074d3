"""How the links around a link turned out: lists and menus keep like with like."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccrawl.evidence import Trait, link_name, unpack_traits
from topiccrawl.frontier.link import Link
from topiccrawl.text.vector import DIMENSIONS, Floats

USUAL_HIT = 0.4  # kin that did worse than this count against a link
FADE = 0.25  # what `fade` leaves


class Record(NamedTuple):
    """A number for each link, which is 0 while nothing is known."""

    neighbours: Floats
    best_siblings: Floats  # of its groups, the one that did best
    dead_siblings: Floats


class Kin:
    def __init__(self) -> None:
        self.counts = np.zeros((DIMENSIONS, 3), np.float32)  # by link or group: fetched, hits above the usual, dead

    def add(self, links: Sequence[Link], hits: Floats, dead: Floats) -> None:
        groups = unpack_traits([link.traits for link in links])[:, Trait.GROUPS.columns]
        names = np.column_stack([groups, [link_name(link.id) for link in links]])
        np.add.at(self.counts, names, np.column_stack([np.ones(len(links)), hits - USUAL_HIT, dead])[:, np.newaxis])
        self.counts[0] = 0  # the name of an empty place

    def fade(self) -> None:
        """In a long crawl, old names would come to share their places with new ones."""
        self.counts *= FADE

    def record(self, traits: NDArray[np.int32]) -> Record:
        groups = traits[:, Trait.GROUPS.columns].T
        tried, hits, dead = self.counts.take(groups, axis=0).transpose(2, 0, 1)
        near = self.counts.take(traits[:, Trait.NEIGHBOURS.columns].T, axis=0).sum(axis=0)
        return Record(
            near[:, 1] / (near[:, 0] + 1),
            (hits / (tried + 2)).max(axis=0),
            (dead / (tried + 1)).sum(axis=0) / np.maximum((groups > 0).sum(axis=0), 1),
        )
