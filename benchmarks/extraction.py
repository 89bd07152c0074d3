"""The text that a crawl saves for a page, in the form that the extraction scorer calls."""

from topiccrawl.page.reader import Page, read_page
from topiccrawl.reasons import NOT_CONTENT
from topiccrawl.urls import resolve


def saved_text(html: str, url: str) -> str:
    """Empty for a page that is taken for a list, a stub or the like. noindex is ignored."""
    page = read_page(html, resolve(url) or "http://unknown.invalid/")
    return page.text if isinstance(page, Page) and page.kind not in NOT_CONTENT else ""
