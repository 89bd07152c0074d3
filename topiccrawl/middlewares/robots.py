"""robots.txt, as RFC 9309 has it."""

import asyncio
from collections import defaultdict
from time import monotonic

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from topiccrawl.component import Component, again, is_errand, visit_of
from topiccrawl.failures import certificate_fault, describe
from topiccrawl.frontier.host import Host
from topiccrawl.middlewares.answers import heed
from topiccrawl.network.addresses import endpoint
from topiccrawl.network.resolver import PrivateAddressError
from topiccrawl.reasons import Reason
from topiccrawl.text.decoding import decode
from topiccrawl.urls import origin, resolve

LIFETIME = 24 * 3600.0
MAX_BYTES = 512 * 1024  # of rules; the rest is ignored
TIMEOUT = 12  # so that a crawl whose seeds are all dead ends within a minute


class RobotsMiddleware(Component):
    """Reading robots.txt takes a host's turn, so the request that caused it goes back to the frontier.

    It is also how a host that has failed is seen to be up again, at no cost to the budget or to a link.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> Request | None:
        obey = self.crawl.options.obey and not request.meta.get("dont_obey_robotstxt")
        if not (visit := visit_of(request)):
            if obey and is_errand(request):
                await self._check_errand(resolve(request.url) or request.url)
            return None
        host = self.crawl.hosts[visit.link.host]
        if monotonic() >= host.rules_expire and (obey or host.failures):
            await self._read(host, obey)
            return again(request)
        if obey and host.forbids(request.url, monotonic()):
            self.crawl.skip(visit, Reason.ROBOTS)
            raise IgnoreRequest(Reason.ROBOTS)
        return None

    async def _check_errand(self, url: str) -> None:
        """It cannot go back to the frontier, so it waits here."""
        host = self.crawl.hosts[origin(url)]
        async with self._locks[host.name]:
            if (
                monotonic() >= host.rules_expire
                and not host.refusal
                and not (host.failures and host.next_at > monotonic())
            ):
                await asyncio.sleep(self.crawl.book(host))
                await self._read(host, obey=True)
        if monotonic() >= host.rules_expire:
            raise IgnoreRequest(host.refusal or host.trouble)
        if host.forbids(url, monotonic()):
            raise IgnoreRequest(Reason.ROBOTS)

    async def _read(self, host: Host, obey: bool) -> None:
        timeout = (
            min(TIMEOUT, self.crawl.options.timeout or TIMEOUT) if not host.answers else self.crawl.options.timeout
        )
        meta = {"is_robotstxt_request": True, "dont_retry": True, "download_timeout": timeout}
        request = Request(f"{host.name}/robots.txt", callback=NO_CALLBACK, meta=meta)
        try:
            response = await self.crawler.engine.download_async(request)
        except IgnoreRequest as error:
            if isinstance(error, PrivateAddressError) and error.endpoint == endpoint(request.url):
                host.refusal = Reason.PRIVATE
                return
            response = Response(request.url, status=404)  # endless redirects and the like: "unavailable"
        except Exception as error:
            host.fail(describe(error), monotonic(), for_good=bool(certificate_fault(error)))
            return
        heed(host, response)
        if obey and response.status >= 500:
            host.fail(f"robots.txt answers HTTP {response.status}", monotonic())
            return
        host.rules_expire = monotonic() + LIFETIME
        if obey:
            self._apply(host, response.body[:MAX_BYTES] if response.status < 300 else b"")

    def _apply(self, host: Host, body: bytes) -> None:
        rules = Protego.parse(decode(body, "utf-8"))
        settings = self.crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        host.allows = (lambda url: rules.can_fetch(url, agent)) if body else None
        host.sitemaps = [url for sitemap in rules.sitemaps if (url := resolve(sitemap, f"{host.name}/"))]
        host.crawl_delay = rules.crawl_delay(agent) or 0.0
        host.trouble = f"Crawl-delay of {host.crawl_delay:g} seconds" if host.crawl_delay else host.trouble
        host.rest(monotonic() + host.crawl_delay)
