"""RSS and Atom."""

from collections.abc import Iterator
from time import strftime
from typing import Any

import feedparser

from topiccrawl.formats.entries import as_xml, page_of_entries, without_markup
from topiccrawl.page.dates import parse_date
from topiccrawl.page.page import MAX_ANCHOR, MAX_TITLE, Anchor, Page
from topiccrawl.reasons import Reason
from topiccrawl.urls import resolve


def read_feed(text: str, url: str) -> Page | Reason:
    # Given a string, feedparser would try it as a URL or a file's name. The header overrides the feed's own encoding.
    headers = {"content-type": "application/xml; charset=utf-8", "content-location": url}
    parsed = feedparser.parse(as_xml(text), response_headers=headers, sanitize_html=False, resolve_relative_uris=False)
    return page_of_entries(url, _entries(parsed, url), without_markup(parsed.feed.get("title", ""), MAX_TITLE))


def _entries(parsed: Any, url: str) -> Iterator[Anchor]:
    for entry in parsed.entries:
        if (href := entry.get("link")) and (target := resolve(href, url)):
            tags = " ".join(tag.get("term") or "" for tag in entry.get("tags", ()))
            title = without_markup(entry.get("title", ""), MAX_ANCHOR)
            context = without_markup(f"{title} {tags} {entry.get('summary', '')}")
            yield Anchor(target, title, context, "entry", date=_date(dict(entry)))
    for link in parsed.feed.get("links", ()):
        if link.get("rel") in ("next", "prev-archive") and (target := resolve(link.get("href", ""), url)):
            yield Anchor(target, "", block="older entries", pager=True, feed=True)


def _date(entry: dict[str, Any]) -> str | None:
    parsed = entry.get("published_parsed") or entry.get("updated_parsed")
    return strftime("%Y-%m-%d", parsed) if parsed else parse_date(entry.get("published") or "")
