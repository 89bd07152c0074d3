"""DOCX."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import BadZipFile, ZipFile
from zlib import error as DeflateError

import docx
from lxml.etree import XMLSyntaxError

from topiccrawl.formats.plain import page_of_document
from topiccrawl.page.dom import one_line
from topiccrawl.page.page import Page
from topiccrawl.reasons import Reason

MAX_UNPACKED = 128 * 2**20


def read_docx(body: bytes, url: str) -> Page | Reason:
    try:
        with ZipFile(BytesIO(body)) as archive:
            parts = archive.infolist()
        if not any(part.filename.startswith("word/") for part in parts):
            return Reason.NOT_A_PAGE
        if sum(part.file_size for part in parts) > MAX_UNPACKED:
            return Reason.TOO_LARGE
        document = docx.Document(BytesIO(body))
    except (BadZipFile, DeflateError, EOFError, KeyError, ValueError, XMLSyntaxError):
        return Reason.BROKEN
    text = "\n".join(_lines(document.element.body))
    return Reason.SCANNED if not text.strip() and len(document.inline_shapes) else page_of_document(text, url)


def refuse_compound_file(body: bytes, url: str) -> Reason:
    """The container of the old Office formats, and of any Office file that has a password."""
    return Reason.ENCRYPTED if "EncryptedPackage".encode("utf-16-le") in body else Reason.NOT_A_PAGE


def _lines(container: Any) -> Iterator[str]:
    """A line for each paragraph and each row of a table, also inside content controls and tracked insertions."""
    for element in container:
        if element.tag.endswith("}p"):
            yield "".join(run.text for run in element.iter("{*}r") if not _is_a_copy(run))
        elif element.tag.endswith("}tr"):
            yield " ".join(filter(None, (one_line(" ".join(_lines(cell))) for cell in element)))
        else:
            yield from _lines(element)


def _is_a_copy(run: Any) -> bool:
    """Word writes a text box twice, and keeps moved text at its old place too."""
    return next(run.iterancestors("{*}Fallback", "{*}moveFrom"), None) is not None
