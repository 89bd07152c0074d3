"""Tells a download's format by its bytes, as a server may give it any type, and has it read.

Each reader is imported when it is first needed: most crawls meet nothing but HTML.
"""

import re
import zlib
from pkgutil import resolve_name

from topiccrawl.formats.entries import JSONP
from topiccrawl.page.download import Download
from topiccrawl.page.page import Page
from topiccrawl.page.reader import read_page
from topiccrawl.page.wishes import heed_wishes
from topiccrawl.reasons import Reason
from topiccrawl.text.decoding import decode

MAX_UNPACKED = 50 * 2**20  # what the sitemap protocol allows

_GZIP = b"\x1f\x8b"
_BINARY = {b"%PDF": "pdf:read_pdf", b"PK\x03\x04": "word:read_docx", b"\xd0\xcf\x11\xe0": "word:refuse_compound_file"}
_PROLOGUE = r"(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->|<!doctype (?!html)[^>\[]*(?:\[[^\]]*\]\s*)?>)*+"
_TEXTUAL = {
    re.compile(rf"{_PROLOGUE}<(?:\w+:)?(?:rss|feed|rdf)[\s>]", re.IGNORECASE | re.DOTALL): "feeds:read_feed",
    re.compile(rf"{_PROLOGUE}<(?:\w+:)?(?:urlset|sitemapindex)[\s>]", re.I | re.DOTALL): "sitemaps:read_sitemap",
    re.compile(
        rf'(?:{JSONP})?\s*(?:\{{\s*"[^"\n]*"\s*:|\[\s*(?:\[\s*)*[{{"]|(?:\{{\}}|\[\])[\s);]*$)'
    ): "api:read_json",
}
_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL)
_PLAIN = ("text/plain", "text/markdown", "text/x-markdown")
_PLAIN_NAME = re.compile(r"[^?]*\.txt(?:\?|$)", re.IGNORECASE)


def read_download(download: Download, *, with_media: bool = False) -> Page | Reason:
    """The page, or why there is none."""
    if download.body.startswith(_GZIP):
        try:
            body = zlib.decompressobj(wbits=31).decompress(download.body, MAX_UNPACKED + 1)
        except zlib.error:
            return Reason.BROKEN
        if len(body) > MAX_UNPACKED:
            return Reason.TOO_LARGE
        download = download._replace(body=body)
    url, body, label = download.url, download.body, download.content_type.lower()
    for signature, reader in _BINARY.items():
        if body[:64].lstrip().startswith(signature):
            return _read(reader, body, download)
    if b"\0" in body[:32] and not body.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Reason.NOT_A_PAGE
    encoding = download.encoding
    text = decode(body, encoding)
    for beginning, reader in _TEXTUAL.items():
        if beginning.match(text):
            return _read(reader, text, download)
    if _HTML.match(text) or "html" in label or not (label or _PLAIN_NAME.match(url)):
        return read_page(text, url, encoding, download.robots, with_media=with_media)
    if label.startswith(_PLAIN) or _PLAIN_NAME.match(url):
        return _read("plain:read_text", text, download)
    return Reason.NOT_A_PAGE


def _read(reader: str, content: bytes | str, download: Download) -> Page | Reason:
    page: Page | Reason = resolve_name(f"{__package__}.{reader}")(content, download.url)
    return page if isinstance(page, Reason) else heed_wishes(page, download.robots)
