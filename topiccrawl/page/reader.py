"""HTML to a Page."""

from dataclasses import dataclass

import turbohtml
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.lang import detect_fast

from topiccrawl.page.links import Anchor, find_links


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    text: str
    language: str | None
    published: str | None
    links: list[Anchor]


def read_page(html: str, url: str) -> Page:
    document = turbohtml.parse(html, positions=False)
    article = document.article()
    document.remove("script, style, template")
    text = extract_plain_text(html, main_content=True, alt_texts=False, comments=False, post_meta=False)
    return Page(url, article.title or "", text, detect_fast(text)[0], article.date, find_links(document, url))
