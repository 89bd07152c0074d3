"""One page in the browser. It is given the HTML that the crawl has fetched, and all else through the relay."""

import asyncio
from collections import Counter
from contextlib import suppress
from html import escape

from playwright.async_api import Error, Page, Route
from scrapy import Request

from topiccrawl.browser.relay import Relay
from topiccrawl.browser.renderer import OutOfBudget
from topiccrawl.page.download import Download
from topiccrawl.text.decoding import decode

MAX_REQUESTS = 60  # for one page, apart from the scripts that are remembered
MAX_REPEATS = 5  # of one request, or of one path once the page has a text: that is how it polls
# A page is complete when it has asked for nothing and has not changed for this many seconds...
QUIET = 0.4
# ...or this many if it is still next to empty, as it may be waiting for a timer.
QUIET_IF_EMPTY, EMPTY = 2.5, 80
MAX_RESTLESS = 5.0  # for a page that never stops changing
LOOK = 0.05

_HTML = "text/html; charset=utf-8"
_NEEDED = ("script", "xhr", "fetch")
_TEXT_SIZE = "document.body ? document.body.innerText.length : 0"


class Tab:
    def __init__(self, shell: Download, relay: Relay, clock: asyncio.Timeout, timeout: float) -> None:
        self._shell, self._relay, self._clock, self._timeout = shell, relay, clock, timeout
        self._asked: Counter[str] = Counter()
        self._repeats: Counter[tuple[str, bytes | None]] = Counter()
        self._pending, self._size = 0, -1
        self._is_open = self._is_cut_short = False
        self._goes_to = ""

    async def connect(self, page: Page, request: Request) -> None:
        await page.route("**", self._route)

    async def read(self, page: Page) -> Download:
        """Where a script wanted to go is a link, for the frontier to judge."""
        await self._settle(page)
        if self._is_cut_short:
            raise OutOfBudget
        move = self._goes_to and f'<meta http-equiv="refresh" content="0;{escape(self._goes_to)}">'
        html = await page.content() + move
        return self._shell._replace(body=html.encode(errors="replace"), content_type=_HTML)

    async def _settle(self, page: Page) -> None:
        now = asyncio.get_running_loop().time
        changed_at = idle_from = now()
        while True:
            before, self._size = self._size, await page.evaluate(_TEXT_SIZE)
            changed_at = now() if self._size != before or self._pending else changed_at
            idle_from = now() if self._pending else idle_from
            is_quiet = now() - changed_at > (QUIET if self._size > EMPTY or self._goes_to else QUIET_IF_EMPTY)
            if is_quiet or now() - idle_from > MAX_RESTLESS:
                return
            await asyncio.sleep(LOOK)

    async def _route(self, route: Route) -> None:
        request = route.request
        with suppress(Error):  # the page has been closed
            if not self._is_open:
                self._is_open = True
                await route.fulfill(content_type=_HTML, body=decode(self._shell.body, self._shell.encoding))
            elif request.is_navigation_request():
                if request.frame.parent_frame is None and request.method == "GET":
                    self._goes_to = self._goes_to or request.url
                await route.fulfill(status=204)  # with which a browser stays where it is
            elif request.resource_type in _NEEDED:
                await self._pass_on(route)
            else:
                await route.fulfill(content_type="text/css", body="")  # a loader may give up if a style fails

    async def _pass_on(self, route: Route) -> None:
        request, path = route.request, route.request.url.partition("?")[0]
        reply = self._relay.recall(request, self._shell.url)
        self._asked[path] += not reply
        self._repeats[same := (request.url, request.post_data_buffer)] += 1
        is_polling = (self._asked[path] if self._size > EMPTY else self._repeats[same]) > MAX_REPEATS
        if not reply and not is_polling and self._asked.total() <= MAX_REQUESTS:
            self._wait(1)
            try:
                reply = await self._relay.fetch(request, self._shell.url)
            except OutOfBudget:
                self._is_cut_short = True
            finally:
                self._wait(-1)
        await (route.fulfill(**reply._asdict()) if reply else route.abort())

    def _wait(self, requests: int) -> None:
        """The page's time stands still while it waits for its host's turn. Each request has a limit of its own."""
        self._pending += requests
        with suppress(RuntimeError):  # its time is over
            self._clock.reschedule(None if self._pending else asyncio.get_running_loop().time() + self._timeout)
