"""report.html: one page that shows how a crawl went."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from topiccrawl.errors import UserError
from topiccrawl.reasons import Reason
from topiccrawl.results.estimate import estimate_waiting
from topiccrawl.results.rendering import render
from topiccrawl.results.words import telling_words
from topiccrawl.store.archive import Archive

PAGES, NEAR, HOSTS, DEPTHS, WORDS = 10, 8, 12, 10, 24  # how many are shown
SAMPLE = 50  # pages on each side, for the words
POINTS, BINS = 200, 20
RECENT = 100
_JUDGED = (Reason.SAVED, Reason.DUPLICATE, Reason.OFF_TOPIC)


class Yield(NamedTuple):
    name: str
    requests: int
    saved: int


def write_report(folder: Path) -> Path:
    with closing(Archive(folder)) as archive:
        page = render("report.html", **_contents(archive))
    path, draft = folder / "report.html", folder / f"report.{os.getpid()}.tmp"
    try:
        draft.write_bytes(page)
        return draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise UserError(f"cannot write {path}: {error.strerror}") from None


def _contents(archive: Archive) -> dict[str, Any]:
    answers = archive.answers()
    first = {answer.link: answer for answer in reversed(answers) if answer.verdict == Reason.SAVED}
    saved = [first.get(answer.link) is answer for answer in answers]  # a later version is no new page
    waiting = list(archive.waiting())
    read = set(archive.page_numbers())  # a user's pipeline may have dropped a page before it was recorded
    on, off = (
        list(map(archive.page, _spread([a.number for a in answers if a.verdict == kind and a.number in read], SAMPLE)))
        for kind in (Reason.SAVED, Reason.OFF_TOPIC)
    )
    found = np.cumsum([0, *saved])
    scores = [answer.score for answer in answers if answer.verdict in _JUDGED]
    by_depth = _yields([str(a.depth) if a.depth < DEPTHS else f"{DEPTHS} or more" for a in answers], saved)
    return {
        "name": archive.name,
        "run": archive.run,
        **archive.scoring,
        "span": archive.span(),
        "requests": len(answers),
        "saved": sum(saved),
        "recent": saved[-RECENT:],
        "waiting": sum(count for _, count in waiting),
        "estimate": estimate_waiting(answers, waiting),
        "curve": [(n, int(found[n])) for n in _spread(range(len(found)), POINTS)],
        "histogram": np.histogram(np.array(scores, float), BINS, (0, 1))[0].tolist(),
        "best": archive.by_score(Reason.SAVED, PAGES, best=True),
        "above": archive.by_score(Reason.SAVED, NEAR, best=False),
        "below": archive.by_score(Reason.OFF_TOPIC, NEAR, best=True),
        "hosts": _largest(_yields([answer.host for answer in answers], saved)),
        "depths": sorted(by_depth, key=lambda row: int(row.name.split()[0])),
        "dropped": [row for row in archive.verdicts().most_common() if row[0] != Reason.SAVED],
        "skipped": archive.links.skipped().most_common(),
        "words": telling_words(on, off, archive.scoring["keywords"], archive.topic.dictionary, WORDS),
    }


def _spread(numbers: Sequence[int], limit: int) -> list[int]:
    """At most `limit` of them, evenly, with the first and the last."""
    return [numbers[place] for place in np.linspace(0, len(numbers) - 1, min(limit, len(numbers))).round().astype(int)]


def _yields(names: list[str], saved: list[bool]) -> list[Yield]:
    hits = Counter(name for name, hit in zip(names, saved, strict=True) if hit)
    return [Yield(name, requests, hits[name]) for name, requests in Counter(names).most_common()]


def _largest(hosts: list[Yield]) -> list[Yield]:
    rest = hosts[HOSTS:]
    others = Yield(f"{len(rest):,} others", sum(row.requests for row in rest), sum(row.saved for row in rest))
    return [*hosts[:HOSTS], others] if len(rest) > 1 else hosts
