"""What the user asked for, validated once."""

import re
from base64 import b64encode
from datetime import date
from typing import Annotated, Any, NamedTuple, Self
from urllib.parse import unquote_to_bytes

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, field_validator, model_validator

from topiccrawl.logins.cookies import Cookie
from topiccrawl.urls import hostname, origin, resolve, site, with_upgrade

_SEPARATOR = re.compile(r"[,，、;；\n]")
_DOMAIN = r"(?:[\w-]+\.)+(?:[a-z]{2,}/|(?:com|org|net|edu|gov|info|[a-z]{2})(?:[,;]|$))"
# A URL may hold a comma or a semicolon, so these separate only before a space or another address.
_URL_SEPARATOR = re.compile(rf"[，、；\n]|[,;]?\s+(?=\S+[.:]\S)|[,;]\s*$|[,;](?=https?://|{_DOMAIN})")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d)", re.IGNORECASE)
_LOCAL = re.compile(r"localhost\b|\[|\d+\.\d+\.\d+\.\d+|[^/]*:(?!443\b)\d+")
_LOGIN = re.compile(r"(https?://)([^/?#]*)@(.*)", re.IGNORECASE)
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HOSTNAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*\.?|\[.*\]")


def _items(value: Any, separator: re.Pattern[str] = _SEPARATOR) -> Any:
    """A list, however it was typed: as a list, as text with separators, or as a list of such texts."""
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, list | tuple) or not all(isinstance(text, str | int) for text in value):
        return value
    parts = (part.strip() for text in value for part in separator.split(str(text)))
    return list(dict.fromkeys(filter(None, parts)))


def _weights(value: Any) -> Any:
    items = _items(value)
    return dict.fromkeys(map(str, items), 1.0) if isinstance(items, list) else items


def _addresses(value: Any) -> Any:
    if isinstance(value, str) and "/" not in value:
        return _items(value)
    return _items(value, _URL_SEPARATOR)


def typed_url(text: str) -> str:
    """The URL that a person means. With no scheme it is https, but for an IP address, localhost or another port."""
    typed = text.strip("<>\"'“”")
    scheme = "" if _SCHEME.match(typed) else "http://" if _LOCAL.match(typed) else "https://"
    url = resolve(scheme + typed)
    name = hostname(url) if url else ""
    if not url or not _HOSTNAME.fullmatch(name) or (scheme == "https://" and "." not in name):
        shown = (
            re.sub(r"[^/]*:.*@", "...@", text.replace("://", "//", 1)).replace("//", "://", 1) if "@" in text else text
        )
        raise ValueError(f"{shown!r} is not an http or https URL")
    return url


def _basic(login: str) -> str:
    return "Basic " + b64encode(unquote_to_bytes(login if ":" in login else f"{login}:")).decode()


Words = Annotated[tuple[str, ...], BeforeValidator(_items)]
Addresses = Annotated[tuple[str, ...], BeforeValidator(_addresses)]
Patterns = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Example(NamedTuple):
    source: str  # a URL or a file's name
    html: str | None = None  # a file's content


class Topic(BaseModel):
    """Plain data: the files that it names have been read."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: str = ""
    keywords: Annotated[dict[str, Weight], BeforeValidator(_weights)] = {}
    description: str = ""
    seeds: Addresses = ()
    allowed_domains: Words = ()
    allow_urls: Patterns = ()
    deny_urls: Patterns = ()
    require: Words = ()
    exclude: Words = ()
    since: date | None = None
    dictionary: str = ""
    examples: tuple[Example, ...] = ()
    counter_examples: tuple[Example, ...] = ()
    cookies: tuple[Cookie, ...] = ()
    headers: dict[str, dict[str, SecretStr]] = {}  # by host, as it was typed
    # Not typed by the user: the Authorization header of each seed that has a password.
    logins: dict[str, SecretStr] = {}

    @model_validator(mode="before")
    @classmethod
    def _take_logins(cls, fields: Any) -> Any:
        seeds = _addresses(fields.get("seeds", ()))
        matches = [_LOGIN.fullmatch(seed) for seed in seeds if "@" in str(seed)] if isinstance(seeds, list) else []
        logins = {origin(typed_url(match[0])): _basic(match[2]) for match in matches if match}
        return {**fields, "logins": logins}

    @field_validator("name")
    @classmethod
    def _names_a_folder(cls, name: str) -> str:
        if re.search(r"[/\\\0]|^\.+$", name):
            raise ValueError(f"{name!r} cannot name a folder. To choose where the crawl goes, use -a out=FOLDER")
        return name.strip()

    @field_validator("keywords", "require", "exclude")
    @classmethod
    def _can_match(cls, phrases: Any) -> Any:
        for phrase in phrases:
            if not any(map(str.isalnum, phrase)):
                raise ValueError(f"{phrase!r} has no letter or digit, so it could never match")
        return phrases

    @field_validator("seeds")
    @classmethod
    def _are_urls(cls, seeds: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(typed_url, seeds)))

    @field_validator("allowed_domains")
    @classmethod
    def _are_domains(cls, domains: tuple[str, ...]) -> tuple[str, ...]:
        names = {domain: resolve("http://" + domain.split("://")[-1].lstrip("*.")) for domain in domains}
        for domain, url in names.items():
            if not url or not _HOSTNAME.fullmatch(hostname(url)):
                raise ValueError(f"{domain!r} is not a domain")
            if url.split("/", 3)[3]:
                raise ValueError(f"{domain!r} has a path. Give the domain alone, and the path in allow_urls")
        return tuple(hostname(url) for url in names.values() if url)

    @field_validator("allow_urls", "deny_urls")
    @classmethod
    def _compile(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
        return tuple(filter(None, patterns))

    @field_validator("headers", mode="before")
    @classmethod
    def _are_headers(cls, by_host: Any) -> Any:
        """No message shows a value: it may be a secret."""
        tables = by_host.values() if isinstance(by_host, dict) else [None]
        if not all(
            isinstance(table, dict) and all(isinstance(v, str | int) for v in table.values()) for table in tables
        ):
            raise ValueError('give them for each host, with the host in quotes: [headers."example.org"]')
        for host, table in by_host.items():
            typed_url(host)
            for name, value in table.items():
                if not _HEADER_NAME.fullmatch(name) or not str(value).strip().isprintable():
                    raise ValueError(f"a header for {host} has a bad character in its name or its value")
        return {host: {name: str(value).strip() for name, value in table.items()} for host, table in by_host.items()}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if not (self.keywords or self.description.strip() or self.examples):
            raise ValueError("the topic is missing: give keywords, a description or examples")
        if both := {word.casefold() for word in self.require} & {word.casefold() for word in self.exclude}:
            raise ValueError(f"{both.pop()!r} is in both require and exclude, so no page could be saved")
        return self

    @property
    def named_urls(self) -> list[str]:
        """The user chose these, so no rule about scope or addresses refuses them."""
        return [
            *self.seeds,
            *(example.source for example in self.examples + self.counter_examples if example.html is None),
        ]

    @property
    def host_headers(self) -> dict[str, dict[str, SecretStr]]:
        """By origin. What was not typed, the scheme or the port, is that of the host's seeds, and else https."""
        by_origin = {host: {"Authorization": login} for host, login in self.logins.items()}
        seed_origins = set(map(origin, self.seeds)) if self.headers else set()
        for typed, headers in self.headers.items():
            named = origin(typed_url(typed))
            if ":" in typed:
                meant = seed_origins & {named.replace("https:", "http:", "://" not in typed)}
            else:
                meant = {host for host in seed_origins if hostname(host) == hostname(named)}
            for host in {named, *meant}:
                by_origin[host] = by_origin.get(host, {}) | headers
        return {same: headers for host, headers in by_origin.items() for same in with_upgrade(host)}

    @property
    def domains(self) -> frozenset[str]:
        """`allowed_domains`, with the word `seeds` replaced by the seeds' own sites."""
        named = frozenset(self.allowed_domains)
        return (named - {"seeds"}) | frozenset(map(site, self.seeds)) if "seeds" in named else named
