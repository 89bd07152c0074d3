"""rel=canonical, where it can be believed."""

import re
from urllib.parse import parse_qsl, urlsplit

from topiccrawl.urls import origin, site, url_id

_WORDS = re.compile(r"[^\W_\d]+|\d+")
_FILLERS = {"html", "htm", "shtml", "php", "index", "default"}


def trusted_canonical(claimed: str | None, url: str) -> str | None:
    """Sites point whole sections at their home page, and later parts of an article at the first.

    So the claim holds only if both URLs have the same numbers, and the name that ends the claimed one is in the
    page's own, with nothing of substance after it. Numbers excuse another name, but not that of the page's folder.
    """
    if (
        not claimed
        or site(claimed).removeprefix("m.") != site(url).removeprefix("m.")
        or url_id(claimed) == url_id(url)
    ):
        return None
    (words, numbers), (own_words, own_numbers) = _names(claimed), _names(url)
    if numbers != own_numbers or not (words or numbers) or _selects_another(claimed, url):
        return None
    is_its_folder = url.startswith(claimed.partition("/index.")[0].rstrip("/") + "/")
    return claimed if _is_same_name(words, own_words) or (numbers and not is_its_folder) else None


def _is_same_name(words: list[str], own_words: list[str]) -> bool:
    if words and words[-1] not in own_words:
        return False
    rest = own_words[own_words.index(words[-1]) + 1 :] if words else own_words
    return set(rest) <= {"amp", "print", "mobile"}


def _selects_another(claimed: str, url: str) -> bool:
    query, own = (dict(parse_qsl(urlsplit(each).query)) for each in (claimed, url))
    return any(own.get(name, value) != value for name, value in query.items())


def _names(url: str) -> tuple[list[str], list[str]]:
    """The words of the path, and the numbers that may select a page."""
    path, _, query = url[len(origin(url)) :].lower().partition("?")
    words = [word for word in _WORDS.findall(path) if word not in _FILLERS]
    query = re.sub(r"(?:^|&)(?:print|amp|mobile|from|ref|source|share)\w*=[^&]*", "", query)
    return [word for word in words if not word.isdigit()], re.findall(r"\d+", f"{path} {query}")
