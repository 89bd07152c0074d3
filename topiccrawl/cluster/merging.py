"""Joins what two workers know of one link."""

import numpy as np

from topiccrawl.evidence import NO_TRAITS
from topiccrawl.frontier.link import Link, State
from topiccrawl.reasons import Reason


def merged(link: Link, arrival: Link) -> Link:
    """The better of each, so that a link that arrives twice changes nothing the second time."""
    if arrival.depth < link.depth or arrival.is_seed or link.reason == Reason.NOFOLLOW:
        link.depth, link.parent_url, link.anchor = arrival.depth, arrival.parent_url, arrival.anchor
    if link.state == State.SKIPPED:
        link.reason = arrival.reason
    link.attempts = max(link.attempts, arrival.attempts)
    if arrival.boost > 0:
        link.boost = max(link.boost, arrival.boost)
    link.tunnel, link.request = min(link.tunnel, arrival.tunnel), link.request or arrival.request
    link.traits = arrival.traits if link.traits == NO_TRAITS else link.traits
    link.evidence = np.maximum(*(np.frombuffer(one.evidence, np.float32) for one in (link, arrival))).tobytes()
    return link
