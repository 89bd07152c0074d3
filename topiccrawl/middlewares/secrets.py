"""Credentials and custom headers go to the host that they are meant for, and no other."""

from functools import cached_property

from scrapy import Request

from topiccrawl.component import Component
from topiccrawl.urls import origin, resolve

_HARMLESS = (b"Accept", b"User-Agent", b"Referer", b"Content-", b"Cache-Control", b"Connection", b"Proxy-", b"Sec-")


class SecretsMiddleware(Component):
    """Comes after the middlewares that add the headers of the settings, and before the one for cookies.

    DEFAULT_REQUEST_HEADERS are for the seeds' hosts, and a request's own headers for the host that it first named.
    """

    def process_request(self, request: Request) -> None:
        host = origin(resolve(request.url) or request.url)
        first = next(iter(request.meta.get("redirect_urls", [])), request.url)
        is_home = first is request.url or host in _with_upgrade(origin(resolve(first) or first))
        for name in list(request.headers):
            is_trusted = host in self._seed_hosts if name.title() in self._default_headers else is_home
            if not is_trusted and not name.title().startswith(_HARMLESS):
                del request.headers[name]
        if authorization := self._authorizations.get(host):
            request.headers["Authorization"] = authorization

    @cached_property
    def _seed_hosts(self) -> set[str]:
        return {host for seed in self.crawl.job.topic.seeds for host in _with_upgrade(origin(seed))}

    @cached_property
    def _default_headers(self) -> set[bytes]:
        return {name.encode().title() for name in self.crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")}

    @cached_property
    def _authorizations(self) -> dict[str, str]:
        logins = self.crawl.job.topic.logins.items()
        return {host: login.get_secret_value() for seed_host, login in logins for host in _with_upgrade(seed_host)}


def _with_upgrade(host: str) -> tuple[str, str]:
    """What may go to a host in the clear may also go there encrypted."""
    return host, host.replace("http://", "https://", 1)
