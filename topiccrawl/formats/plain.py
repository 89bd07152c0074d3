"""Plain text, and the page of any document once its text is known."""

import re

from topiccrawl.formats.entries import page_of_entries
from topiccrawl.page.dates import text_date
from topiccrawl.page.dom import as_text, one_line
from topiccrawl.page.language import language_of
from topiccrawl.page.page import MAX_TITLE, Anchor, Page
from topiccrawl.reasons import Reason
from topiccrawl.urls import resolve

_URLS = re.compile(r"(?:\s*+https?://\S++)++\s*")
_LABEL = re.compile(
    r"(?:附件|附表|attachment|annex|appendix)?\s*[\d一二三四五六七八九十]{0,3}\W*"
    r"|.{2,24}(?:政府|办公室|大学|公司|[局厅部委院会校])文件|.{1,16}[〔\[]\d{4}[〕\]]\s*\d+\s*号",  # a letterhead
    re.IGNORECASE,
)


def read_text(text: str, url: str) -> Page | Reason:
    if _URLS.fullmatch(text):  # a sitemap in its plainest form
        return page_of_entries(
            url, (Anchor(target, "", block="url") for target in map(resolve, text.split()) if target)
        )
    return page_of_document(text, url)


def says_something(line: str) -> bool:
    return not _LABEL.fullmatch(line.strip())


def page_of_document(text: str, url: str) -> Page:
    """Its title is its first line that says something: a file's own title is too often that of its template."""
    lines = [line.rstrip() for line in text.splitlines()]
    first = next((number for number, line in enumerate(lines) if says_something(line)), None)
    if first is None:
        return Page(url, kind=Reason.NO_TEXT)
    title = one_line(lines[first]).lstrip("# ")
    if len(title) <= MAX_TITLE and any(lines[first + 1 :]):
        del lines[first]
    text = as_text(lines)
    return Page(url, title[:MAX_TITLE], text, language_of(f"{title} {text}"), text_date(text))
