"""Links that scripts hold. They are read as text, never run."""

import re
from collections.abc import Iterator

PAGES_AHEAD = 3  # of a script's pager; each of those leads on

_STRING = r"""\s*(?P<quote>["'])(?P<url>[^"'\s]{1,2000})(?P=quote)(?!\s*\+)"""
_GOES_TO = re.compile(rf"(?:\blocation(?:\.href)?\s*=|\b(?:location\.(?:replace|assign)|open|navigate)\s*\(){_STRING}")
_PASSES_A_PATH = re.compile(
    rf"""\((?=\s*["'](?:https?://|\.{{0,2}}/|[^"'\s]*\.(?:s?html?|jsp|aspx?|php)\b)){_STRING}"""
)
_WRITES_A_LINK = re.compile(
    r"""<a\s[^<>]{0,200}?href=\\?["']([^"'\\+\s]+)\\?["'][^<>]{0,200}>([^<>"'+]{1,100})<\\?/a>"""
)
_PAGER_CALL = re.compile(r"(?<![\w$])\w{0,20}page\w{0,20}\s*\(([^()]{3,200})\)", re.IGNORECASE)
_PAGE_COUNT = re.compile(r"\b(?:count_?page|page_?count|total_?pages?)\s*=\s*[\"']?(\d{1,6})\b", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\b(?:cur(?:rent)?_?page|page_?(?:index|no))\s*=\s*[\"']?(\d{1,6})\b", re.IGNORECASE)
_FILE = re.compile(r"/(?:([a-z][\w-]*?)(?:_(\d{1,6}))?\.(s?html?))?(?:\?.*)?$", re.IGNORECASE)
_EXTENSION = re.compile(r"""["']\.?(s?html?|jsp|aspx?|php)\\?["']""")


def redirects(script: str) -> list[str]:
    return [match["url"].replace("\\/", "/") for match in _GOES_TO.finditer(script)]


def handler_targets(handler: str) -> list[str]:
    """Where an onclick or a javascript: URL leads."""
    return redirects(handler) or [match["url"] for match in _PASSES_A_PATH.finditer(handler)]


def written_links(script: str) -> list[tuple[str, str]]:
    """The URL and the text of each whole link that the script writes into the page."""
    return _WRITES_A_LINK.findall(script) if "document.write" in script else []


def pager_targets(script: str, url: str) -> Iterator[str]:
    """The next pages of a list whose pager a script writes, as createPageHTML(89, 0, "index", "shtml") does."""
    if "age" not in script and "AGE" not in script:
        return
    file = _FILE.search(url)
    own_name, own_number, own_extension = file.groups() if file else (None, None, None)
    for count, current, name, extension in _pagers(script):
        if extension := extension or own_extension:
            number = int(own_number or current)
            # The first page is number 0 or 1, and only it shows which, so it links to the last.
            last = count - 1 + (not own_number and current == 1)
            numbers = {*range(number + 1, min(number + PAGES_AHEAD, last) + 1), last}
            yield from (f"{name or own_name or 'index'}_{n}.{extension}" for n in sorted(numbers) if n > number)


def _pagers(script: str) -> Iterator[tuple[int, int, str | None, str | None]]:
    """The number of pages, the current one, and the name and extension of their files."""
    for call in _PAGER_CALL.finditer(script):
        arguments = [argument.strip(" \t\r\n\"'") for argument in call[1].split(",")]
        numbers = [int(argument) for argument in arguments if argument.isdecimal()]
        if len(numbers) >= 2 and (extension := _EXTENSION.search(call[1])):
            place = next((n for n, argument in enumerate(arguments) if argument.lstrip(".") == extension[1]), 0)
            name = arguments[place - 1] if place and not arguments[place - 1].isdecimal() else None
            yield max(numbers[:2]), min(numbers[:2]), name, extension[1]
    if (count := _PAGE_COUNT.search(script)) and (current := _PAGE_NUMBER.search(script)):
        extension = _EXTENSION.search(script)
        yield int(count[1]), int(current[1]), None, extension[1] if extension else None
