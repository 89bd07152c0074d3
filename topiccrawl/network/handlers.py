"""Scrapy's download handler, adjusted for each scheme."""

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response

from topiccrawl import internals
from topiccrawl.component import with_settings
from topiccrawl.network.addresses import endpoint

_LAX = {
    "DOWNLOAD_VERIFY_CERTIFICATES": False,
    "DOWNLOAD_TLS_MIN_VERSION": "TLSv1.0",
}


class HttpHandler(HTTP11DownloadHandler):
    """Scrapy keeps only as many connections to a proxy as to one host, and opens a new one for each other request."""

    def __init__(self, crawler: Crawler) -> None:
        kept = max(map(crawler.settings.getint, ("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN")))
        super().__init__(with_settings(crawler, {"CONCURRENT_REQUESTS_PER_DOMAIN": kept}))


class HttpsHandler(HTTP11DownloadHandler):
    """Certificates are verified, but for the hosts that the user excepts."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._insecure = {endpoint(host)[0] for host in crawler.settings.getlist("TOPIC_INSECURE_HOSTS")}
        self._lax = HTTP11DownloadHandler(with_settings(crawler, _LAX))
        internals.accept_any_cipher(self._lax)

    async def download_request(self, request: Request) -> Response:
        if endpoint(request.url)[0] in self._insecure:
            return await self._lax.download_request(request)
        return await super().download_request(request)

    async def close(self) -> None:
        await self._lax.close()
        await super().close()
