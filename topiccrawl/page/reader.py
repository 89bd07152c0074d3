"""HTML to a Page."""

from dataclasses import dataclass

import turbohtml

from topiccrawl.page import dates, scripts
from topiccrawl.page.dom import one_line
from topiccrawl.page.kinds import kind_of
from topiccrawl.page.language import language_of
from topiccrawl.page.links import LINKS, Anchor, LinkFinder
from topiccrawl.page.main_text import find_main_text
from topiccrawl.page.titles import find_title
from topiccrawl.reasons import Reason


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    title: str
    text: str
    language: str | None
    published: str | None
    kind: Reason | None  # None for content
    links: list[Anchor]
    canonical: str | None


def read_page(html: str, url: str, encoding: str = "utf-8") -> Page:
    document = turbohtml.parse(html)
    finder = LinkFinder(document, url, encoding)
    code = [script.text for script in document.select("script:not([src], [type*=json])")]
    published = dates.stated_date(document)
    canonical = document.select_one("link[rel=canonical i]")
    document.remove("script, style, template")

    links = [*finder.in_markup(document.select(LINKS)), *(link for script in code for link in finder.in_script(script))]
    frames = list(finder.frames())
    redirects = [target for script in code for target in map(finder.resolve, scripts.redirects(script)) if target]
    title, heading = find_title(document)
    published = published or (dates.byline_date(heading) if heading else None)
    main = find_main_text(document, heading, url)
    main = main._replace(text=_without_title(main.text, title))
    published = published or dates.text_date(main.text)

    paged = any(link.pager for link in links)
    kind = kind_of(title, main, url, forwards=bool(frames or redirects), paged=paged, dated=bool(published))
    if kind == Reason.STUB:  # on other pages, a script's redirect waits for a click or for a phone
        links = [link._replace(pager=True) for link in (*links, *(Anchor(target, title) for target in redirects))]
    return Page(
        url=url,
        title=title,
        text=main.text,
        language=language_of(f"{title} {main.text}"),
        published=None if kind else published,
        kind=kind,
        links=[] if kind in (Reason.MISSING, Reason.WALL) else links + frames,
        canonical=finder.resolve(canonical.attr("href") or "#") if canonical else None,
    )


def _without_title(text: str, title: str) -> str:
    first, _, rest = text.partition("\n")
    return rest.strip("\n") if one_line(first) == title else text
