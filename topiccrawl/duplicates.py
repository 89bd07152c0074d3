"""Finds the saved page that a new one duplicates."""

from collections.abc import Sequence

import orjson

from topiccrawl.reading import Reading
from topiccrawl.store.database import Database
from topiccrawl.text.copies import Text, are_copies, texts_agree
from topiccrawl.urls import url_id

CANDIDATES = 4  # compared in full, which bounds the time however many pages share a title and a template
CANONICAL_SHARED = 0.5  # a page that names its original need not resemble it as closely


def find_original(database: Database, page: Reading, keys: Sequence[int]) -> str | None:
    """The URL of the original, if there is one. `keys` are the page's, from text.copies."""
    is_named = page.canonical and (line := database.saved_line(url_id(page.canonical)))
    if is_named and line and texts_agree(_text(line).text, page.text, CANONICAL_SHARED):
        return page.canonical
    candidates = database.sharing_keys(keys, CANDIDATES)
    return next((url for url, line in candidates if are_copies(_text(line), Text(page.title, page.text))), None)


def _text(line: bytes) -> Text:
    fields = orjson.loads(line)
    return Text(str(fields.get("title", "")), str(fields.get("text", "")))
