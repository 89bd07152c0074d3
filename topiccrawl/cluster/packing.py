"""Links, records and lessons as bytes for Redis: JSON and arrays of numbers, never a pickle."""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import orjson
import zstandard

from topiccrawl.evidence import NO_EVIDENCE, NO_TRAITS, TRAIT_COLUMNS, Cue
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Outcome
from topiccrawl.page.page import NO_MEDIA
from topiccrawl.reading import Passage, Reading, Sightings
from topiccrawl.reasons import Reason
from topiccrawl.store.database import Fetch, Record
from topiccrawl.store.pages import Extras
from topiccrawl.text.vector import Vector

_PLAIN = [field.name for field in fields(Link) if field.name not in ("evidence", "traits", "request")]
_plain = attrgetter(*_PLAIN)
_TRAITS_AT, _PLAIN_AT = len(NO_EVIDENCE), len(NO_EVIDENCE + NO_TRAITS)
_compress = zstandard.ZstdCompressor(level=1).compress


class Lesson(NamedTuple):
    outcome: Outcome
    revealed: Sequence[Link]
    score: float | None  # if the relevance algorithm learned from the page


def pack_link(link: Link) -> bytes:
    request = None if link.request is None else link.request.decode()
    return link.evidence + link.traits + orjson.dumps([request, *_plain(link)])


def unpack_link(data: bytes) -> Link:
    request, *values = orjson.loads(data[_PLAIN_AT:])
    link = Link(**dict(zip(_PLAIN, values, strict=True)), evidence=data[:_TRAITS_AT], traits=data[_TRAITS_AT:_PLAIN_AT])
    link.request = None if request is None else request.encode()
    return link


def pack_record(record: Record) -> bytes:
    """With its own link, which is the first. The others are kept by partition."""
    return _pack([record.fetch, record.links[0], record.targets, record.copy_keys, record.extras], record.line)


def unpack_record(data: bytes) -> Record:
    (fetch, link, targets, copy_keys, extras), line = _unpack(data)
    return Record(Fetch(*fetch), [_link(link)], line or None, targets, copy_keys, Extras(*extras))


def pack_lesson(lesson: Lesson) -> bytes:
    outcome, revealed, score = lesson
    page = outcome.page and outcome.page._replace(html=None, media=NO_MEDIA)
    return _pack([outcome.link, page, outcome.confidence, outcome.fruitful, revealed, score])


def unpack_lesson(data: bytes) -> Lesson:
    (link, page, confidence, fruitful, revealed, score), _ = _unpack(data)
    outcome = Outcome(_link(link), page and _reading(Reading(*page)), confidence, fruitful)
    return Lesson(outcome, list(map(_link, revealed)), score)


def _pack(head: Any, tail: bytes | None = None) -> bytes:
    return _compress(orjson.dumps(head, _as_json, orjson.OPT_PASSTHROUGH_DATACLASS) + b"\n" + (tail or b""))


def _unpack(data: bytes) -> tuple[Any, bytes]:
    head, _, tail = zstandard.decompress(data).partition(b"\n")
    return orjson.loads(head), tail


def _as_json(value: Any) -> Any:
    if isinstance(value, Link):
        return b64encode(pack_link(value)).decode()
    if isinstance(value, np.ndarray):
        return b64encode(value.astype("<f4" if value.dtype.kind == "f" else "<i4").tobytes()).decode()
    return value.item() if isinstance(value, np.generic) else list(value)


def _link(text: str) -> Link:
    return unpack_link(b64decode(text))


def _reading(page: Any) -> Reading:
    """From one whose parts are still lists and texts."""
    links: Any = Sightings(*page.links)
    cues = np.frombuffer(b64decode(links.cues), "<f4").reshape(-1, len(Cue))
    traits = np.frombuffer(b64decode(links.traits), "<i4").reshape(-1, len(TRAIT_COLUMNS))
    heading, body = (
        Passage(Vector(np.frombuffer(b64decode(terms), "<i4"), np.frombuffer(b64decode(weights), "<f4")), hits, length)
        for (terms, weights), hits, length in (page.heading, page.body)
    )
    reading: Reading = page._replace(heading=heading, body=body, links=links._replace(cues=cues, traits=traits))
    return reading._replace(refusal=page.refusal and Reason(page.refusal), media=NO_MEDIA)
