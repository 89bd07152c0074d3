"""HTML to a Page."""

from collections.abc import Sequence

import turbohtml

from topiccrawl.page import dates, scripts
from topiccrawl.page.canonical import trusted_canonical
from topiccrawl.page.dom import one_line, size
from topiccrawl.page.kinds import MAX_STUB, is_dead_end, is_shell, kind_of
from topiccrawl.page.language import language_of
from topiccrawl.page.links import LINKS, LinkFinder
from topiccrawl.page.main_text import find_main_text
from topiccrawl.page.media import find_media
from topiccrawl.page.page import MAX_LINKS, NO_MEDIA, Anchor, Page
from topiccrawl.page.titles import find_title
from topiccrawl.page.wishes import heed_wishes, stated_wishes
from topiccrawl.reasons import Reason

MAX_TAGS = 1_000_000
MAX_DEPTH = 500  # the parser, like a browser, flattens what lies below 512
_TOO_DEEP = "/*" * MAX_DEPTH


def read_page(
    html: str, url: str, encoding: str = "utf-8", robots: Sequence[str] = (), *, with_media: bool = False
) -> Page | Reason:
    """`robots` are the X-Robots-Tag headers. Gives a Reason for a page that is past a limit."""
    if html.count("<") > MAX_TAGS:
        return Reason.TOO_COMPLEX
    document = turbohtml.parse(html)
    elements = document.select(LINKS)
    if len(elements) > MAX_LINKS or _is_too_deep(document):
        return Reason.TOO_COMPLEX
    wishes = [*robots, *stated_wishes(document)]
    finder = LinkFinder(document, url, encoding)
    code = [script.text for script in document.select("script:not([src], [type*=json])")]
    published = dates.stated_date(document)
    canonical = document.select_one("link[rel=canonical i]")
    scripted = bool(code or document.select_one("script[src]"))
    document.remove("script, style, template")

    links = [*finder.in_markup(elements), *(link for script in code for link in finder.in_script(script))]
    frames, feeds = list(finder.frames()), list(finder.feeds())
    redirects = [target for script in code for target in map(finder.resolve, scripts.redirects(script)) if target]
    title, heading = find_title(document)
    published = published or (dates.byline_date(heading) if heading else None)
    main = find_main_text(document, heading, url)
    main = main._replace(text=_without_title(main.text, title))
    published = published or dates.text_date(main.text)

    paged = any(link.pager for link in links)
    kind = kind_of(title, main, url, forwards=bool(frames or redirects), paged=paged, dated=bool(published))
    if size(main.text) <= MAX_STUB and kind != Reason.LIST:  # on other pages, they wait for a click or for a phone
        links += [Anchor(target, title, pager=True) for target in redirects]
    if scripted and is_shell(document, main, kind):
        kind = Reason.SHELL
    if kind == Reason.STUB:
        links = [link._replace(pager=True) for link in links]
    links = [] if is_dead_end(kind, main) else links + frames + feeds
    if len(links) > MAX_LINKS:
        return Reason.TOO_COMPLEX
    page = Page(
        url=url,
        title=title,
        text=main.text,
        language=language_of(f"{title} {main.text}"),
        published=None if kind else published,
        kind=kind,
        links=links,
        canonical=trusted_canonical(finder.resolve(canonical.attr("href") or "#"), url) if canonical else None,
        media=find_media(main.container, links, finder.resolve) if with_media else NO_MEDIA,
        html=html,
    )
    return heed_wishes(page, wishes)


def _is_too_deep(document: turbohtml.Document) -> bool:
    return any(document.xpath_iter(_TOO_DEEP))


def _without_title(text: str, title: str) -> str:
    first, _, rest = text.partition("\n")
    return rest.strip("\n") if one_line(first) == title else text
