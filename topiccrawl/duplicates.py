"""Finds the saved page that a new one duplicates."""

from collections.abc import Sequence

import orjson

from topiccrawl.reasons import Reason
from topiccrawl.store.database import Database
from topiccrawl.text.copies import Text, are_copies, texts_agree
from topiccrawl.urls import url_id

CANDIDATES = 4  # compared in full, which bounds the time however many pages share a title and a template
CANONICAL_SHARED = 0.5  # a page that names its original need not resemble it as closely


def find_original(database: Database, page: Text, keys: Sequence[int], canonical: str | None = None) -> str | None:
    """The URL of the original, if there is one. `keys` are the page's, from text.copies."""
    named = database.line(url_id(canonical), Reason.SAVED) if canonical else None
    if named and texts_agree(_text(named).text, page.text, CANONICAL_SHARED):
        return canonical
    return next((url for url, line in database.sharing_keys(keys, CANDIDATES) if are_copies(_text(line), page)), None)


def _text(line: bytes) -> Text:
    fields = orjson.loads(line)
    return Text(str(fields.get("title", "")), str(fields.get("text", "")))
