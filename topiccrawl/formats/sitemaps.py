"""Sitemaps and their indexes."""

from collections.abc import Iterator
from functools import lru_cache

from lxml import etree

from topiccrawl.formats.entries import as_xml, page_of_entries, without_markup
from topiccrawl.page.dates import parse_date
from topiccrawl.page.page import MAX_ANCHOR, Anchor, Page
from topiccrawl.reasons import Reason
from topiccrawl.urls import resolve

_parse_date = lru_cache(maxsize=2**12)(parse_date)


def read_sitemap(text: str, url: str) -> Page | Reason:
    return page_of_entries(url, _entries(text, url))


def _entries(text: str, url: str) -> Iterator[Anchor]:
    source, tags = as_xml(text), ("{*}url", "{*}sitemap")
    for _, entry in etree.iterparse(source, tag=tags, encoding="utf-8", recover=True, resolve_entities=False):
        # Backwards, so that the entry's own `loc` wins over an image's. A news sitemap adds a title and a date.
        fields = {str(node.tag).rpartition("}")[2]: node.text or "" for node in reversed(list(entry.iter("*")))}
        kind = entry.tag.rpartition("}")[2]
        if (href := (entry.findtext("{*}loc") or "").strip()) and (target := resolve(href, url)):
            title = without_markup(fields.get("title", ""), MAX_ANCHOR)
            context = without_markup(f"{title} {fields.get('keywords', '')}")
            date = _parse_date((fields.get("publication_date") or fields.get("lastmod", "")).strip()[:10])
            yield Anchor(target, title, context, kind, feed=kind == "sitemap", date=date)
        entry.clear()
