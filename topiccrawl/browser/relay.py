"""Makes the browser's requests through Scrapy, and so under the address guard, the limits and the budget."""

import asyncio
from typing import NamedTuple

from playwright import async_api as playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from topiccrawl.browser.renderer import OutOfBudget
from topiccrawl.network.addresses import are_strangers
from topiccrawl.page.download import Download
from topiccrawl.reasons import Reason
from topiccrawl.text.decoding import decode

REMEMBERED_BYTES = 64 * 2**20  # of scripts, which the pages of a site share
TIMEOUT_SHARE = 0.5  # of DOWNLOAD_TIMEOUT. Some requests are meant to stay open

_SCRAPYS_OWN = ("cookie", "user-agent", "accept-encoding", "accept-language", "host", "content-length", "sec-")
_NOT_PASSED_BACK = ("content-encoding", "content-length", "transfer-encoding", "connection", "link", "set-cookie")
_PASSING = (408, 429)

Key = tuple[str, bool]


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    body: bytes


class Relay:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._scripts: dict[Key, Reply] = {}
        self._coming: dict[Key, asyncio.Future[Reply | None]] = {}

    def recall(self, request: playwright.Request, page: str) -> Reply | None:
        return self._scripts.get(_key(request, page)) if request.resource_type == "script" else None

    async def fetch(self, request: playwright.Request, page: str) -> Reply | None:
        """None if it was refused, or failed."""
        if request.resource_type != "script":
            return await self._download(request, page)
        if (key := _key(request, page)) not in self._coming:
            self._coming[key] = asyncio.ensure_future(self._download_script(request, page, key))
        return await asyncio.shield(self._coming[key])

    async def _download_script(self, request: playwright.Request, page: str, key: Key) -> Reply | None:
        try:
            reply = await self._download(request, page)
        finally:
            del self._coming[key]
        if reply and reply.status < 500 and reply.status not in _PASSING:
            if sum(len(script.body) for script in self._scripts.values()) > REMEMBERED_BYTES:
                self._scripts.clear()
            self._scripts[key] = reply
        return reply

    async def _download(self, asked: playwright.Request, page: str) -> Reply | None:
        if asked.method not in ("GET", "POST") or not asked.url.startswith(("http://", "https://")):
            return None
        headers = {name: value for name, value in asked.headers.items() if not name.startswith(_SCRAPYS_OWN)}
        timeout = TIMEOUT_SHARE * self._crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        meta = {
            "for_page": page,
            "is_scripted": True,
            "dont_retry": asked.method == "POST",
            "download_timeout": timeout,
        }
        request = Request(asked.url, NO_CALLBACK, asked.method, headers, asked.post_data_buffer, meta=meta)
        try:
            return _reply(await self._crawler.engine.download_async(request))
        except Exception as error:
            if Reason.BUDGET in error.args:
                raise OutOfBudget from None
            return None


def _key(script: playwright.Request, page: str) -> Key:
    """What a site's own pages got with the user's login is kept apart from what other sites' pages get."""
    return script.url, are_strangers(script.url, page)


def _reply(response: Response) -> Reply:
    """The page is given as UTF-8, so its texts are too, whatever they were labelled."""
    given = {name.decode("latin-1").lower(): values[-1].decode("latin-1") for name, values in response.headers.items()}
    headers = {name: value for name, value in given.items() if name not in _NOT_PASSED_BACK}
    kind, body = headers.get("content-type", "text/plain"), response.body
    if any(word in kind for word in ("text/", "json", "script", "xml")):
        body = decode(body, Download(response.url, body, kind).encoding).encode()
        headers["content-type"] = f"{kind.partition(';')[0]}; charset=utf-8"
    return Reply(response.status, headers, body)
