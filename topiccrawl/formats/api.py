"""JSON replies, such as the list behind a page: each URL is a link, and the fields beside it are its text."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain
from typing import Any

import turbohtml

from topiccrawl.formats.entries import JSONP, page_of_entries, without_markup
from topiccrawl.page.dates import parse_date
from topiccrawl.page.links import LINKS, LinkFinder
from topiccrawl.page.page import MAX_ANCHOR, Anchor, Page
from topiccrawl.reasons import Reason
from topiccrawl.urls import resolve

MAX_URL = 2000

_CALLBACK = re.compile(rf"{JSONP}(.*)\)[\s;]*", re.DOTALL)
_URL = re.compile(r"(?:https?://|\.{0,2}/)[^\s<>]+")
_UNDER_A_LINK_KEY = re.compile(
    r"(?:https?://|\.{0,2}/)[^<>\n]+|[^\s<>:]*[/?][^\s<>]*|[\w -]+\.(?:s?html?|php|aspx?|jsp|pdf|docx)"
)
_LINK_KEY = re.compile(r"ur[li]|link|href|path|next", re.IGNORECASE)
_NEXT_KEY = re.compile(r"next", re.IGNORECASE)
_WORDS = re.compile(r"[@$]?[A-Z]?[a-z]+|[A-Z]+")
_PICTURES = "image images img imgs pic pics picture photo photos thumb thumbnail logo icon avatar cover"
_NO_PAGE = {*_PICTURES.split(), "imgurl", "picurl", "@context", "@type", "$schema"}
_TITLE_KEYS = [re.compile(key, re.IGNORECASE) for key in ("title|headline|subject|标题|^bt$", "name|名称|label|text")]
_DATE_KEY = re.compile(r"date|time|publi|created|posted|日期|时间", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"([?&](?:page(?:_?(?:no|num|number|index))?|(?:cur|current)_?page|pn|p)=)(\d{1,6})\b", re.I)
_OFFSET = re.compile(r"([?&](?:offset|start|skip)=)(\d{1,7})(?=&|$)", re.IGNORECASE)
_LIMIT = re.compile(r"[?&](?:limit|count|rows|size|page_?size|per_?page)=(\d{1,5})\b", re.IGNORECASE)
_SPEAKS_OF_NEXT = re.compile(
    r'next(?:[_-]?(?:page|ur[li]|link|href|cursor|token|offset))*"\s*:\s*(?:null|false|"[^"]*[/?])', re.IGNORECASE
)
_HALF_EMOJI = re.compile(r"\\ud[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w)\\ud[c-f]\w\w", re.IGNORECASE)
_SECONDS = range(10**9, 4 * 10**9)


def read_json(text: str, url: str) -> Page | Reason:
    text = _HALF_EMOJI.sub(r"\\ufffd", text)  # where a server has cut a text short
    try:
        reply = json.loads(call[1] if (call := _CALLBACK.fullmatch(text)) else text, strict=False)
    except (ValueError, RecursionError):
        return Reason.BROKEN
    return page_of_entries(url, chain(_links(reply, url), _next_page(reply, text, url)))


def _next_page(reply: Any, text: str, url: str) -> list[Anchor]:
    """A list that does not speak of its next page is asked for the next number, until it has no entries."""
    counter, step = _PAGE_NUMBER, 1
    if not counter.search(url) and (limit := _LIMIT.search(url)):
        counter, step = _OFFSET, int(limit[1])
    following = counter.sub(lambda number: f"{number[1]}{int(number[2]) + step}", url, 1)
    if following == url or _SPEAKS_OF_NEXT.search(text):
        return []
    has_entries = any(link.url.partition("?")[0] != url.partition("?")[0] for link in _links(reply, url))
    return [Anchor(following, "", block="next page", pager=True)] * has_entries


def _links(reply: Any, url: str) -> Iterator[Anchor]:
    """A part with no text of its own, as {"links": {"self": ...}} is, has that of the record around it."""
    pending: list[tuple[Any, str, Anchor]] = [(reply, "", Anchor(url, ""))]
    while pending:
        value, path, around = pending.pop()
        key = path.rpartition(" ")[2]
        if _names_no_page(key) and not isinstance(value, list) and not _has_title(value):
            continue
        if isinstance(value, dict):
            record = _describe(value, key, around)
            pending += [(part, f"{key} {name}", record) for name, part in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(part, path, around) for part in reversed(value)]
        elif isinstance(value, str) and "<a " in value:
            document = turbohtml.parse(value)
            yield from LinkFinder(document, url, "utf-8").in_markup(document.select(LINKS))
        elif isinstance(value, str) and _is_link(path, value) and (target := resolve(value, url)):
            yield around._replace(url=target, block=path, pager=bool(_NEXT_KEY.search(path)))


def _is_link(path: str, value: str) -> bool:
    return bool((_UNDER_A_LINK_KEY if _LINK_KEY.search(path) else _URL).fullmatch(value[:MAX_URL]))


@lru_cache(maxsize=2**10)
def _names_no_page(key: str) -> bool:
    return any(word.lower() in _NO_PAGE for word in _WORDS.findall(key))


def _has_title(value: object) -> bool:
    return isinstance(value, dict) and any(map(_TITLE_KEYS[0].search, value))


def _describe(record: dict[str, Any], name: str, around: Anchor) -> Anchor:
    # WordPress wraps a text as {"rendered": ...}.
    fields = {key: value.get("rendered") if isinstance(value, dict) else value for key, value in record.items()}
    texts = {key: text for key, text in fields.items() if isinstance(text, str) and text}
    texts = {key: text for key, text in texts.items() if not _is_link(f"{name} {key}", text)}
    if not texts:
        return around
    titles = (text for kind in _TITLE_KEYS for key, text in texts.items() if kind.search(key))
    title = next(titles, None) or max(texts.values(), key=len)
    dates = (_date(value) for key, value in fields.items() if _DATE_KEY.search(key))
    context = without_markup(" ".join(texts.values()))
    return Anchor("", without_markup(title, MAX_ANCHOR), context, date=next(filter(None, dates), None))


def _date(value: object) -> str | None:
    if isinstance(value, int) and (seconds := value if value in _SECONDS else value // 1000) in _SECONDS:
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    return parse_date(value) if isinstance(value, str) else None
