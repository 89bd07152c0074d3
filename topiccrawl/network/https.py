"""HTTPS, with certificates verified but for the hosts that the user excepts."""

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


class HttpsHandler(HTTP11DownloadHandler):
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
