"""The text that a crawl saves for a page, in the form that the extraction scorer calls."""

from topiccrawl.page.reader import Page, read_page
from topiccrawl.urls import resolve


def saved_text(html: str, url: str) -> str:
    """Empty for a page that would not be saved because it is taken for a list, a stub or the like."""
    page = read_page(html, resolve(url) or "http://unknown.invalid/")
    return page.text if isinstance(page, Page) and not page.kind else ""
