"""What the adaptive strategy knows of a link, and what it believes before it has learned anything.

The numbers were found by searching for the best harvest on the recorded webs: see docs/benchmarks.md.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topiccrawl.evidence import TRAIT_COLUMNS, Cue, Evidence, Trait, unpack_traits
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.kin import Kin
from topiccrawl.text.profile import Profile
from topiccrawl.text.vector import Floats


class Belief(NamedTuple):
    """One number for each thing that is predicted of a link."""

    hit: float = 0.0  # its page is relevant
    lead: float = 0.0  # its page reveals promising links
    dead: float = 0.0  # it has no page


# The weight that each signal starts with, in log odds.
SIGNALS = {
    "bias": Belief(-4.9, -4.4, -2.5),
    "anchor": Belief(2.9, 2.4),
    "context": Belief(2.3, 1.1),
    "whole context": Belief(2.1),
    "url": Belief(1.3),
    "relevant parents": Belief(1.9, 0.4),
    "name affinity": Belief(1.2, 0.4),
    "context affinity": Belief(0.5),
    "neighbours": Belief(2),
    "best siblings": Belief(1.9),
    "dead siblings": Belief(dead=2.1),
    "pager": Belief(-3, 1.5),
    "pager of a hub": Belief(0, 2),
    "rich list": Belief(0, 2),
    "next part": Belief(6),
    "near a seed": Belief(0, 2.1),
    "fresh": Belief(1),  # a guess: the recorded webs have no feeds
    "meaning": Belief(14, 6),
}

# How far one outcome moves the weights of the signals, and of each kind of trait, which start at 0.
SIGNAL_STEP = Belief(0.16, 0.10, 0.13)
TRAIT_STEPS = {
    Trait.HOST: Belief(0.15, 0.15, 0.05),
    Trait.SHAPE: Belief(0.23, 0.30, 0.1),
    Trait.FOLDER: Belief(0.30, 0.28, 0.1),
    Trait.BLOCK: Belief(0.45, 0.30, 0.33),
    Trait.ANCHOR_WORDS: Belief(0.63, 0.30, 0.4),
    Trait.URL_WORDS: Belief(0.20, 0.15, 0.2),
    Trait.CONTEXT_WORDS: Belief(0.17, 0.15, 0.32),
}
WEIGHED = [kind for kind in TRAIT_COLUMNS if kind in TRAIT_STEPS]
# A word has one weight in an anchor, and others in a URL and a context.
OFFSETS = np.array([7919 * list(Trait).index(kind) for kind in WEIGHED], np.int32)


class Features(NamedTuple):
    """A row for each link."""

    signals: Floats  # in the order of SIGNALS
    columns: NDArray[np.int32]  # the weight that each trait has. An empty place has weight 0, which never changes


def features(links: Sequence[Link], profile: Profile, kin: Kin) -> Features:
    evidence = Evidence.unpack([link.evidence for link in links])
    traits = unpack_traits([link.traits for link in links])
    best, total = evidence.best, evidence.total

    def affinity(*kinds: Trait) -> Floats:
        words = traits[:, kinds[0].columns.start : kinds[-1].columns.stop]
        return np.asarray(profile.affinity(words).sum(axis=1) / np.maximum(np.count_nonzero(words, axis=1), 1))

    context, record = evidence.mean(Cue.CONTEXT), kin.record(traits)
    values = {
        "bias": np.ones(len(links)),
        "anchor": best[:, Cue.ANCHOR],
        "context": context,
        "whole context": context**2,
        "url": best[:, Cue.URL],
        "relevant parents": np.log1p(total[:, Cue.PARENT]),
        "neighbours": record.neighbours,
        "best siblings": record.best_siblings,
        "dead siblings": record.dead_siblings,
        "name affinity": affinity(Trait.ANCHOR_WORDS, Trait.URL_WORDS),
        "context affinity": affinity(Trait.CONTEXT_WORDS),
        "pager": best[:, Cue.PAGER],
        "pager of a hub": best[:, Cue.PAGER] * best[:, Cue.HUB],
        "rich list": np.log1p(100 * evidence.mean(Cue.TRAIL)),
        "next part": best[:, Cue.PART],
        "near a seed": np.array([link.depth for link in links]).clip(min=1) ** -2.0,
        "fresh": best[:, Cue.FRESH],
        "meaning": best[:, Cue.MEANING],
    }
    names = traits[:, : len(WEIGHED)]
    return Features(np.array([values[name] for name in SIGNALS], np.float32).T, names + OFFSETS * (names > 0))
