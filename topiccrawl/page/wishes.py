"""noindex and nofollow, from meta tags and X-Robots-Tag."""

import re
from collections.abc import Sequence
from dataclasses import replace

from turbohtml import Document

from topiccrawl.page.page import Page

AGENT = "topiccrawl"

_METAS = f"meta[name=robots i], meta[name={AGENT} i]"
_ADDRESSEE = re.compile(r"(?!max-|unavailable_after)([a-z][\w-]*)\s*:(.*)")


def stated_wishes(document: Document) -> list[str]:
    return [meta.attr("content") or "" for meta in document.select(_METAS)]


def heed_wishes(page: Page, wishes: Sequence[str]) -> Page:
    words: set[str] = set()
    for value in wishes:
        agent = AGENT
        for rule in map(str.strip, re.split("[,;]", value.lower())):
            if addressed := _ADDRESSEE.match(rule):  # "googlebot: noindex, nofollow" is not meant for this crawler
                agent, rule = addressed.groups()
            if agent == AGENT and ":" not in rule:
                words.update(rule.split())
    if words & {"noindex", "none"}:
        page = replace(page, noindex=True)
    if words & {"nofollow", "none"}:
        page = replace(page, links=[link._replace(nofollow=True) for link in page.links])
    return page
