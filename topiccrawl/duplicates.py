"""Finds the saved page that a new one duplicates."""

from collections.abc import Sequence

from topiccrawl.store.database import Database
from topiccrawl.text.copies import Text, are_copies, texts_agree
from topiccrawl.urls import url_id

CANDIDATES = 4  # compared in full, which bounds the time however many pages share a title and a template
CANONICAL_SHARED = 0.5  # a page that names its original need not resemble it as closely


def find_original(
    database: Database, page: Text, keys: Sequence[int], canonical: str | None = None, own: int | None = None
) -> str | None:
    """The URL of the original, if there is one. `keys` are the page's, from text.copies, and `own` is its link."""
    named = database.page_of(url_id(canonical)) if canonical else None
    if named and database.is_saved(named.number) and texts_agree(named.text, page.text, CANONICAL_SHARED):
        return canonical
    candidates = (saved for saved in database.sharing_keys(keys, CANDIDATES) if saved.link != own)
    return next((saved.url for saved in candidates if are_copies(Text(saved.title, saved.text), page)), None)
