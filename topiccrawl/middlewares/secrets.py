"""Credentials and custom headers go to the host that they are meant for, and no other."""

from functools import cached_property

from scrapy import Request

from topiccrawl.component import Component, is_foreign, set_for_this_hop
from topiccrawl.urls import origin, resolve, with_upgrade

_HARMLESS = (b"Accept", b"User-Agent", b"Referer", b"Content-", b"Cache-Control", b"Connection", b"Proxy-", b"Sec-")


class SecretsMiddleware(Component):
    """Comes after the middlewares that add the headers of the settings, and before the one for cookies.

    DEFAULT_REQUEST_HEADERS are for the seeds' hosts, and a request's own headers for the host that it first named.
    """

    def process_request(self, request: Request) -> None:
        host = origin(resolve(request.url) or request.url)
        first = next(iter(request.meta.get("redirect_urls", [])), request.url)
        is_home = first is request.url or host in with_upgrade(origin(resolve(first) or first))
        for name in list(request.headers):
            is_trusted = host in self._seed_hosts if name.title() in self._default_headers else is_home
            if not is_trusted and not name.title().startswith(_HARMLESS):
                del request.headers[name]
        foreign = is_foreign(request)
        own = {} if foreign else self._host_headers.get(host, {})
        earlier = set_for_this_hop(request, "host_headers", own)
        if foreign:
            request.meta["dont_merge_cookies"] = True
            for name in {b"Authorization", b"Cookie", *self._default_headers}:
                if not name.startswith(_HARMLESS):
                    request.headers.pop(name, None)
        elif "Cookie" in map(str.title, own):  # Scrapy's own cookies would replace the user's header
            request.meta["dont_merge_cookies"] = True
        elif "Cookie" in map(str.title, earlier):
            del request.meta["dont_merge_cookies"]

    @cached_property
    def _seed_hosts(self) -> set[str]:
        return {host for seed in self.crawl.job.topic.seeds for host in with_upgrade(origin(seed))}

    @cached_property
    def _default_headers(self) -> set[bytes]:
        return {name.encode().title() for name in self.crawler.settings.getdict("DEFAULT_REQUEST_HEADERS")}

    @cached_property
    def _host_headers(self) -> dict[str, dict[str, str]]:
        secrets = self.crawl.job.topic.host_headers.items()
        return {host: {name: value.get_secret_value() for name, value in headers.items()} for host, headers in secrets}
