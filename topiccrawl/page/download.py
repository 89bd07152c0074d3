"""What the analysis needs of a response."""

import re
from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from topiccrawl.text.decoding import PAGE_ENCODINGS, encoding_of

_MARKUP = re.compile(rb"\s*(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)


class Download(NamedTuple):
    url: str
    body: bytes
    content_type: str = ""
    robots: tuple[str, ...] = ()  # the X-Robots-Tag headers

    @property
    def is_html(self) -> bool:
        """A server may give a page any type, and call any file HTML."""
        is_binary = b"\0" in self.body[:32] and not self.body.startswith((b"\xff\xfe", b"\xfe\xff"))
        is_named = "html" in self.content_type.lower() or not self.content_type
        return not is_binary and not self.body.startswith(b"%PDF") and (is_named or bool(_MARKUP.match(self.body)))

    @property
    def encoding(self) -> str:
        """The label is only one more candidate, since labels lie. It decides if broken bytes fit no encoding."""
        label = http_content_type_encoding(self.content_type) or html_body_declared_encoding(self.body) or "utf_8"
        return encoding_of(self.body, [*PAGE_ENCODINGS, label]) or label
