"""noindex and nofollow, from meta tags and X-Robots-Tag."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from turbohtml import Document

AGENT = "topiccrawl"

_METAS = f"meta[name=robots i], meta[name={AGENT} i]"
_ADDRESSEE = re.compile(r"(?!max-|unavailable_after)([a-z][\w-]*)\s*:(.*)")


class Wishes(NamedTuple):
    noindex: bool
    nofollow: bool


def robots_wishes(document: Document, headers: Sequence[str]) -> Wishes:
    words: set[str] = set()
    for value in (*headers, *(meta.attr("content") or "" for meta in document.select(_METAS))):
        agent = AGENT
        for rule in map(str.strip, re.split("[,;]", value.lower())):
            if addressed := _ADDRESSEE.match(rule):  # "googlebot: noindex, nofollow" is not meant for this crawler
                agent, rule = addressed.groups()
            if agent == AGENT and ":" not in rule:
                words.update(rule.split())
    return Wishes(bool(words & {"noindex", "none"}), bool(words & {"nofollow", "none"}))
