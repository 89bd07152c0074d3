"""robots.txt, as RFC 9309 has it."""

from time import monotonic

from protego import Protego
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http.request import NO_CALLBACK

from topiccrawl.component import Component, visit_of
from topiccrawl.failures import describe
from topiccrawl.frontier.hosts import Host
from topiccrawl.reasons import Reason

TIMEOUT = 15  # so that a crawl whose seeds are all dead ends within a minute


class RobotsMiddleware(Component):
    """Reading robots.txt takes a host's turn, so the request that caused it goes back to the frontier."""

    async def process_request(self, request: Request) -> Request | None:
        visit = visit_of(request)
        if not visit or request.meta.get("dont_obey_robotstxt") or not self.crawler.settings.getbool("ROBOTSTXT_OBEY"):
            return None
        host = self.crawl.hosts[visit.link.host]
        if host.allows is None:
            await self._read(host)
            return request.replace(meta={**request.meta, "skip_dupefilter_once": True})
        if not host.allows(request.url):
            self.crawl.skip(visit, Reason.ROBOTS)
            raise IgnoreRequest(Reason.ROBOTS)
        return None

    async def _read(self, host: Host) -> None:
        meta = {"is_robotstxt_request": True, "dont_retry": True, "download_timeout": TIMEOUT}
        request = Request(f"{host.name}/robots.txt", callback=NO_CALLBACK, meta=meta)
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:
            host.fail(describe(error), monotonic())
            return
        if response.status >= 500:
            host.fail(f"robots.txt answers HTTP {response.status}", monotonic())
            return
        rules = Protego.parse(response.body.decode("utf-8-sig", "ignore") if response.status < 300 else "")
        agent = self.crawler.settings["ROBOTSTXT_USER_AGENT"] or self.crawler.settings["USER_AGENT"]
        host.allows = lambda url: rules.can_fetch(url, agent)
