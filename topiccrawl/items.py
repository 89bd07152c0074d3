"""The item: one line of pages.jsonl. It is a dict, so that a subclass of the spider can add fields."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

import orjson
from itemadapter import ItemAdapter

from topiccrawl.reading import Reading
from topiccrawl.recording import timestamp
from topiccrawl.visit import Visit


class PageItem(TypedDict):
    url: str
    title: str
    text: str
    score: float | None  # set by ScorePipeline
    keywords: list[str]
    language: str | None
    published: str | None
    fetched_at: str
    depth: int
    parent_url: str | None
    anchor_text: str
    version: int
    html: NotRequired[str]
    visit: NotRequired[Visit]  # for the pipelines; the last one takes it off


def page_item(visit: Visit, page: Reading) -> PageItem:
    link = visit.link
    item = PageItem(
        url=link.url,
        title=page.title,
        text=page.text,
        score=None,
        keywords=page.keywords,
        language=page.language,
        published=page.published,
        fetched_at=timestamp(),
        depth=link.depth,
        parent_url=link.parent_url,
        anchor_text=link.anchor,
        version=visit.version,
        visit=visit,
    )
    if page.html is not None:
        item["html"] = page.html
    return item


def as_line(item: Mapping[str, Any]) -> bytes:
    fields = {name: value for name, value in item.items() if name != "visit"}
    return orjson.dumps(fields, _as_json, orjson.OPT_APPEND_NEWLINE | orjson.OPT_NON_STR_KEYS)


def _as_json(value: object) -> object:
    """For the fields that users add."""
    if isinstance(value, set | frozenset):
        return list(value)
    return ItemAdapter(value).asdict() if ItemAdapter.is_item(value) else str(value)
