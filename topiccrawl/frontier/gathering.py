"""Adds what a page says of its links to what other pages have said."""

from collections.abc import Sequence

import numpy as np

from topiccrawl.evidence import Cue, Evidence, merge_traits, unpack_traits
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Outcome

# A list starts with the trail of a fair one, and each of its pages moves that by this share.
FIRST_TRAIL, TRAIL_RATE = 0.02, 0.1


def gather(outcome: Outcome, links: Sequence[Link], rows: Sequence[int]) -> list[int]:
    """`rows` are the places of the links among the page's. Returns how many pages have linked to each."""
    assert outcome.page
    seen, places = outcome.page.links, np.array(rows, int)
    cues = seen.cues[places]
    cues[:, Cue.PARENT] = outcome.confidence
    if (pager := cues[:, Cue.PAGER]).any():
        before = Evidence.unpack([outcome.link.evidence]).mean(Cue.TRAIL)[0] or FIRST_TRAIL
        cues[:, Cue.PART] = pager * outcome.confidence
        cues[:, Cue.TRAIL] = pager * (before + TRAIL_RATE * (cues[:, Cue.HUB] - before))
    traits = merge_traits(unpack_traits([link.traits for link in links]), seen.traits[places])
    evidence = Evidence.unpack([link.evidence for link in links]).plus(cues)
    for link, packed_evidence, packed_traits in zip(links, evidence.pack(), traits, strict=True):
        link.evidence, link.traits = packed_evidence, packed_traits
    return list(evidence.total[:, Cue.SEEN].astype(int).tolist())
