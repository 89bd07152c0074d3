"""Joins what two workers know of one link."""

from collections.abc import Callable, Iterable

import numpy as np

from topiccrawl.evidence import NO_TRAITS
from topiccrawl.frontier.link import Link, State
from topiccrawl.reasons import Reason


def merge(arrivals: Iterable[Link], known: dict[int, Link], is_open: Callable[[Link], bool]) -> list[Link]:
    """The links that are new or have changed. `known` gains the new ones."""
    changed = {}
    for arrival in arrivals:
        link = known.setdefault(arrival.id, arrival)
        if link is arrival or (is_open(link) and arrival.reason != Reason.NOFOLLOW):
            changed[link.id] = _merged(link, arrival)
    return list(changed.values())


def _merged(link: Link, arrival: Link) -> Link:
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
