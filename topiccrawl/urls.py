"""URLs: resolved as a browser does, and named so that two spellings of one page are one link."""

import re
from functools import lru_cache
from os import urandom
from urllib.parse import quote, unquote_to_bytes

from ada_url import join_url
from xxhash import xxh3_64_intdigest

_PARTS = re.compile(r"(https?://)(?:[^/@]*@)?([^/]+)([^?#]*)\??([^#]*)")
# Decoding one of these would change where the URL's parts begin and end.
_RESERVED = re.compile(r"%(2[356bf]|3[bdf])", re.IGNORECASE)
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/;]*|/\(S\([a-z0-9]{24}\)\)(?=/)", re.IGNORECASE
)
# Parameters that never select content. `sid` may, unless its value is a session's long hash.
_TRACKING = re.compile(
    r"""(?: utm_\w+ | spm | spm_id_from | scm | vd_source | share_(?:source|medium|token) | isappinstalled
          | [gdf]b?clid | msclkid | yclid | igshid | mc_[ce]id | _ga | _gl | _hs(?:enc|mi)
          | hm(?:sr|pl|cu|kw|ci) | bd_vid | jsessionid | phpsessid | aspsessionid\w* | cfid | cftoken
        )(?:=|$)
      | (?:sid|session_?id|sessid)=[\w-]{24,}$ | from=(?:timeline|singlemessage|groupmessage)$
    """,
    re.VERBOSE | re.IGNORECASE,
)


def resolve(href: str, base: str = "about:blank", encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL that `href` names, without fragment, credentials and tracking. None if there is none.

    As in a browser, the query is sent in the `encoding` of the page.
    """
    try:
        if not href.isascii() and not encoding.startswith(("utf", "ascii")):
            start, mark, query = href.partition("?")
            href = start + mark + _NOT_ASCII.sub(lambda text: quote(text[0], "", encoding, "xmlcharrefreplace"), query)
        parts = _PARTS.match(join_url(base, href))
    except ValueError:
        return None
    if not parts:
        return None
    scheme, host, path, query = parts.groups()
    if (";" in path or "/(" in path) and _SESSION_IN_PATH.search(path):
        return resolve(f"{scheme}{host}{_SESSION_IN_PATH.sub('', path)}?{query}")
    query = query and "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return f"{scheme}{host}{path}?{query}" if query else f"{scheme}{host}{path}"


@lru_cache(maxsize=2**14)
def url_id(url: str) -> int:
    """The same number for every spelling of a resolved URL, whatever its escapes and parameter order."""
    path, _, query = url.partition("?")
    if "%" in url:
        url_parts = [_unescaped(path), *sorted(map(_unescaped, query.split("&")), key=_name)]
    else:
        url_parts = [path.encode(), *sorted(query.encode().split(b"&"), key=_name)]
    return digest(b"&".join(url_parts))


def digest(data: bytes) -> int:
    """A 64-bit hash in the range of SQLite's integers."""
    return xxh3_64_intdigest(data) - 2**63


def random_id() -> int:
    """For a request that no other is the same as."""
    return digest(urandom(8))


def origin(url: str) -> str:
    """Scheme, host and port: what one robots.txt speaks for, and what the frontier calls a host."""
    return url[: url.index("/", 8)]


def with_upgrade(host: str) -> tuple[str, str]:
    """What may go to an origin in the clear may also go there encrypted."""
    return host, host.replace("http://", "https://", 1)


def hostname(url: str) -> str:
    host = url.split("/", 3)[2]
    return host if host.endswith("]") else host.rsplit(":", 1)[0]


def site(url: str) -> str:
    return hostname(url).removeprefix("www.")


def _unescaped(part: str) -> bytes:
    return unquote_to_bytes(_RESERVED.sub(lambda escape: "%25" + escape[1].upper(), part))


def _name(parameter: bytes) -> bytes:
    return parameter.partition(b"=")[0]
