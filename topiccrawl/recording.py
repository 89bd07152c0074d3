"""A visit as crawl.db takes it."""

from collections.abc import Sequence
from datetime import UTC, datetime

from topiccrawl.frontier.link import Link
from topiccrawl.reasons import Reason
from topiccrawl.store.database import Fetch, Record
from topiccrawl.store.pages import Extras
from topiccrawl.visit import Visit

# A later "not modified" would not mean that the crawl has the page.
_NOT_READ = (
    Reason.RETRIED,
    Reason.FAILED,
    Reason.UNREADABLE,
    Reason.CRASHED,
    Reason.NO_ITEM,
    Reason.WALL,
    Reason.TURNED_AWAY,
    Reason.SHELL,
)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def record_of(visit: Visit, links: Sequence[Link] = (), line: bytes | None = None, round_number: int = 0) -> Record:
    link, page, verdict = visit.link, visit.page, visit.verdict
    assert verdict
    fetch = Fetch(link.id, link.attempts, link.url, timestamp(), visit.status, verdict, visit.detail, visit.score)
    fetch = fetch._replace(
        round=round_number, changed=visit.changed, validators=None if verdict in _NOT_READ else visit.validators
    )
    if not page or line is None:
        return Record(fetch, [link, *links])
    parts = {name: round(float(part), 2) for name, part in visit.parts.items() if part}
    extras = Extras(page.links.anchors, page.canonical, parts, page.bars)
    return Record(fetch, [link, *links], line, page.links.ids, visit.copy_keys, extras)
