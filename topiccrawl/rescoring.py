"""Judges a crawl's stored pages again, in the order in which they came, with no request."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from topiccrawl.analyst import Analyst
from topiccrawl.crawl import Crawl
from topiccrawl.errors import UserError
from topiccrawl.evidence import Cue, Evidence
from topiccrawl.examples import Examples
from topiccrawl.items import as_line
from topiccrawl.reading import Reading, Recalled
from topiccrawl.reasons import Reason
from topiccrawl.recording import record_of
from topiccrawl.results.terminal import with_progress
from topiccrawl.store.archive import Archive
from topiccrawl.store.pages import StoredPage
from topiccrawl.topic_input import KEYS, Job, is_topic, read_topic, typed_arguments
from topiccrawl.urls import url_id
from topiccrawl.visit import Visit

AHEAD = 64  # pages that are with the workers


@dataclass(frozen=True, slots=True)
class Move:
    url: str
    title: str
    before: float
    now: float
    verdict: Reason


@dataclass
class Changes:
    """By link, as a page may have several versions."""

    came: dict[int, Move] = field(default_factory=dict)
    went: dict[int, Move] = field(default_factory=dict)
    is_saved: dict[int, bool] = field(default_factory=dict)
    earlier: Path | None = None  # the pages that were saved before


def job_again(archive: Archive, given: dict[str, Any]) -> Job:
    """With the topic or the keywords that are `given`. The crawl's topic file is read again, if it is there."""
    typed = given if "topic" in given else archive.typed["arguments"] | given
    fields = {key: archive.run[key] for key in KEYS if key in archive.run}
    source = typed.get("topic")
    if source and "topic" not in given and not is_topic(source):
        source = None
    overrides = {key: fields[key] for key in ("seeds", "allowed_domains")} | {"cookies": None} if source else fields
    topic = read_topic(source, overrides | ({"keywords": typed["keywords"]} if "keywords" in typed else {}))
    return Job(topic=topic, out=archive.folder, typed=typed_arguments(typed, topic))


async def rescore(crawl: Crawl) -> Changes:
    """Applies to crawl.db whole or not at all. `crawl` has learned nothing yet."""
    analyst = Analyst(crawl)
    try:
        examples = Examples(crawl)
        if examples.missing:
            raise UserError(
                f"the crawl has not read the example {examples.missing[0]}. Save it as a file, and name that"
            )
        await analyst.learn_from(examples)
        changes = await _revise(crawl, analyst)
    finally:
        await analyst.close()
    if crawl.database.fault:
        raise UserError(crawl.database.fault)
    return changes


async def _revise(crawl: Crawl, analyst: Analyst) -> Changes:
    changes, inbound = Changes(), _Inbound(crawl)
    with crawl.database.revising():
        async for stored, page in _readings(crawl, analyst):
            visit = Visit(crawl.frontier.find([stored.link])[stored.link], page=page)
            visit.link.evidence = inbound.of(stored.link)
            crawl.judge(visit)
            crawl.mark_duplicate(visit)
            inbound.add(page, crawl.learn_relevance(visit).confidence)
            line = as_line(stored.line | {"score": visit.score, "keywords": page.keywords})
            crawl.database.revise(stored.number, record_of(visit, line=line))
            assert visit.verdict
            changes.is_saved[stored.link] = changes.is_saved.get(stored.link) or visit.verdict == Reason.SAVED
            if (visit.verdict == Reason.SAVED) != (stored.verdict == Reason.SAVED):
                moves = changes.came if visit.verdict == Reason.SAVED else changes.went
                moves[stored.link] = Move(stored.url, stored.title, stored.score, visit.score or 0.0, visit.verdict)
        if crawl.verdicts[Reason.SAVED]:  # before the commit: a crash in between only has the file written anew
            changes.earlier = crawl.lines.start_anew()
    if not crawl.database.fault:
        crawl.lines.catch_up()
    return changes


async def _readings(crawl: Crawl, analyst: Analyst) -> AsyncIterator[tuple[StoredPage, Reading]]:
    async def read(stored: StoredPage) -> tuple[StoredPage, Reading]:
        anchors, canonical, _, bars = stored.extras
        recalled = Recalled.from_line(stored.url, stored.line)._replace(canonical=canonical, bars=[*map(Reason, bars)])
        page = await analyst(recalled._replace(ids=stored.targets, anchors=anchors))
        if not isinstance(page, Reading):
            raise UserError(f"{stored.url} could not be analysed, so nothing was changed: {page}")
        return stored, page

    numbers, pending = crawl.database.page_numbers(), deque[asyncio.Task[tuple[StoredPage, Reading]]]()
    try:
        for number in with_progress(numbers, "Rescored", len(numbers)):
            pending.append(asyncio.create_task(read(crawl.database.page(number))))
            if len(pending) > AHEAD:
                yield await pending.popleft()
        while pending:
            yield await pending.popleft()
    finally:
        for task in pending:
            task.cancel()
        await asyncio.gather(*pending, return_exceptions=True)


class _Inbound:
    """What the pages that link to each fetched link say of it under the new topic, as far as that counts in a score."""

    def __init__(self, crawl: Crawl) -> None:
        fetched, redirects = crawl.database.fetched_links(), crawl.database.redirects()
        self._rows = {key: row for row, key in enumerate(fetched)}
        self._sources = {url_id(fetch.detail): fetch.link for fetch in redirects if fetch.detail}
        self._evidence = np.zeros((len(fetched), 2, len(Cue)), np.float32)

    def of(self, link: int) -> bytes:
        """A redirect's target that no page links to has the evidence of its source."""
        passed = {link}
        while not self._evidence[self._rows[link]].any() and self._sources.get(link, link) not in passed:
            passed.add(link := self._sources[link])
        return Evidence(self._evidence[[self._rows[link]]]).pack()[0]

    def add(self, page: Reading, confidence: float) -> None:
        rows = np.array([self._rows.get(key, -1) for key in page.links.ids], int)
        rows, cues = rows[rows >= 0], page.links.cues[rows >= 0]
        cues[:, Cue.PARENT] = confidence
        self._evidence[rows] = Evidence(self._evidence[rows]).plus(cues).rows
