"""What the analysis needs of a response."""

from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from topiccrawl.text.decoding import PAGE_ENCODINGS, encoding_of


class Download(NamedTuple):
    url: str
    body: bytes
    content_type: str = ""
    robots: tuple[str, ...] = ()  # the X-Robots-Tag headers

    @property
    def encoding(self) -> str:
        """The label is only one more candidate, since labels lie. It decides if broken bytes fit no encoding."""
        label = http_content_type_encoding(self.content_type) or html_body_declared_encoding(self.body) or "utf_8"
        code_page = label if label.startswith(("iso8859", "cp125")) else "cp1252"  # they all read alike
        return encoding_of(self.body, [*PAGE_ENCODINGS, code_page, label]) or label
