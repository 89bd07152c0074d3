"""PDF."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise, takewhile
from statistics import median

import pypdfium2

from topiccrawl.formats.plain import page_of_document, says_something
from topiccrawl.page.dom import size
from topiccrawl.page.page import Page
from topiccrawl.reasons import Reason

MIN_TEXT = 20  # bytes a page. A scan may still have a page number or a stamp
FULL_LINE = 0.8  # of the width of the long lines
MIN_WIDTH = 40  # bytes. Shorter lines are a list or a table
OPENING, HEAD = 2000, 12  # the characters whose size is looked at, and the lines among which the title is
LARGER = 1.2  # than the usual line

_ENDS_SENTENCE = re.compile(r"[。！？：；.!?:][”’\"')）]?$")
_STARTS_ITEM = re.compile(r"[•●▪\-–*]\s|[(（]?(?:\d{1,2}|[一二三四五六七八九十]{1,3})[.、)）](?!\d)")
_BROKEN_WORD = re.compile("[\x02\ufffe]\\s*")  # PDFium's marks for a hyphen at a line's end


def read_pdf(body: bytes, url: str) -> Page | Reason:
    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            pages = [_text_of(page) for page in document]
            heading = _heading(document[0]) if pages else []
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return Reason.ENCRYPTED if is_locked else Reason.BROKEN
    if all(size(text) < MIN_TEXT for text in pages):
        return Reason.SCANNED
    pages[0] = "\n".join(line for line in pages[0].splitlines() if line.strip() not in heading)
    title = "".join(map(_continued, heading, [*heading[1:], ""]))
    return page_of_document("\n".join([title, *("".join(_unwrapped(text)) for text in pages)]), url)


def _heading(page: pypdfium2.PdfPage) -> list[str]:
    """The lines in the largest type near the top, if any stand out."""
    letters = page.get_textpage()
    opening = letters.get_text_range(0, min(letters.count_chars(), OPENING))
    lines = [line for line in re.finditer(r"[^\r\n]*\S", opening) if says_something(line[0])]
    boxes = (letters.get_charbox(line.end() - 1, loose=True) for line in lines)
    heights = [round(top - bottom) for _, bottom, _, top in boxes]
    if not heights or (largest := max(heights[:HEAD])) < LARGER * median(heights):
        return []
    first = heights.index(largest)
    count = len(list(takewhile(largest.__eq__, heights[first:HEAD])))
    if any(line[0].endswith((".", "。")) for line in lines[:first]):  # it heads a section
        return []
    return [_BROKEN_WORD.sub("", line[0]).strip() for line in lines[first : first + count]]


def _text_of(page: pypdfium2.PdfPage) -> str:
    with closing(page):
        return _BROKEN_WORD.sub("", page.get_textpage().get_text_range())


def _unwrapped(text: str) -> Iterator[str]:
    """Paragraphs are joined again, or a keyword that a line's end has split would not match."""
    lines = [*(line.strip() for line in text.splitlines()), ""]
    full = max(FULL_LINE * sorted(map(size, lines))[len(lines) * 9 // 10], MIN_WIDTH)
    for line, following in pairwise(lines):
        if not following or size(line) < full or _ENDS_SENTENCE.search(line) or _STARTS_ITEM.match(following):
            yield f"{line}\n"
        else:
            yield _continued(line, following)


def _continued(line: str, following: str) -> str:
    return f"{line} " if max(line[-1], following[:1]) < "\u2e80" else line  # Chinese has no spaces
