"""Pagers: links to another page of the same list or article."""

import re

from turbohtml import Element

from topiccrawl.urls import origin

# These say so themselves.
_NAMES_A_PAGE = re.compile(
    r"\W*(?:[上下前后後]一?[页頁]|[尾末][页頁]|最[后後]一[页頁]|第\s*\d+\s*[页頁]"
    r"|(?:next|prev(?:ious)?|last) page|page \d+|(?:older|newer) (?:posts|entries))\W*",
    re.IGNORECASE,
)
# These may also lead to the next article, so the URL has to agree.
_MAY_NAME_A_PAGE = re.compile(r"\W*(?:\d{1,5}|next|prev(?:ious)?|last|older|newer|[<>«»‹›→←]+)\W*", re.IGNORECASE)
_PAGING = re.compile(r"\?.*|(?:(?<![a-z])(?:page|pn|pg|p))?[/_-]?\d+|index|default|\.[a-z]+$|[/_-]")


def is_pager(element: Element | None, text: str, target: str, url: str) -> bool:
    if len(text) > 30:
        return False
    if _NAMES_A_PAGE.fullmatch(text):
        return origin(target) == origin(url)
    claimed = _MAY_NAME_A_PAGE.fullmatch(text) or (element and element.attr("rel") in ("next", "prev"))
    return bool(claimed) and origin(target) == origin(url) and list_name(target) == list_name(url)


def list_name(url: str) -> str:
    """What the URLs of one list's pages have in common."""
    return _PAGING.sub("", url[len(origin(url)) :])
