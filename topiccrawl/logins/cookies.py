"""cookies.txt, as browser extensions and curl write it."""

import re
from collections.abc import Iterator
from time import time
from typing import NamedTuple

from pydantic import SecretStr

from topiccrawl.errors import UserError

# An editor may have made spaces of the tabs, or cut off the last one. http.cookiejar refuses both.
_LINE = re.compile(
    r"(?:#HttpOnly_)?(?P<domain>[^\s#]+)\t(?P<subdomains>true|false)\t(?P<path>/[^\t]*)\t(?P<secure>true|false)"
    r"\t(?P<expires>-?\d+)?(?:\.\d+)?\t(?P<name>[^\0-\x1f]*)(?:\t(?P<value>[^\0-\x1f]*))?",
    re.IGNORECASE,
)


class Cookie(NamedTuple):
    domain: str
    subdomains: bool
    path: str
    secure: bool
    expires: int | None
    name: str
    value: SecretStr

    def is_for(self, host: str) -> bool:
        return host == self.domain or (self.subdomains and host.endswith(f".{self.domain}"))

    @property
    def is_expired(self) -> bool:
        return self.expires is not None and self.expires < time()


def parse_cookies(text: str, where: str) -> Iterator[Cookie]:
    """No message shows a line: it holds a secret."""
    if text.lstrip().startswith(("[", "{")):
        raise UserError(f"{where} is JSON. Export the cookies in the Netscape format, as cookies.txt")
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or (line.startswith("#") and not line.startswith("#HttpOnly_")):
            continue
        if not (fields := _LINE.fullmatch(line if "\t" in line else "\t".join(line.split(maxsplit=6)))):
            raise UserError(
                f"{where}, line {number}: this is not a line of a cookies.txt, which has seven fields with tabs between"
            )
        expires = int(fields["expires"] or 0)
        yield Cookie(
            re.sub(r":\d+$", "", fields["domain"]).lstrip(".").lower(),
            fields["subdomains"].upper() == "TRUE",
            fields["path"],
            fields["secure"].upper() == "TRUE",
            expires if expires > 0 else None,
            fields["name"],
            SecretStr(fields["value"] or ""),
        )
