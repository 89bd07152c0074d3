"""Chromium, through scrapy-playwright. It has no network of its own: see tab.py."""

import asyncio
import os
from contextlib import suppress
from itertools import count
from typing import Any

from playwright.async_api import Error
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.signalmanager import SignalManager
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler

from topiccrawl.browser.relay import Relay
from topiccrawl.browser.tab import Tab
from topiccrawl.component import with_settings
from topiccrawl.errors import UserError
from topiccrawl.page.download import Download
from topiccrawl.worker import Failure

TABS = 4  # at a time
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",  # literal addresses too
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
]


class Chromium:
    def __init__(self, crawler: Crawler, program: str) -> None:
        self._relay, self._timeout = Relay(crawler), crawler.settings.getfloat("DOWNLOAD_TIMEOUT") or 180
        self._context = {"user_agent": crawler.settings["USER_AGENT"], "service_workers": "block"}
        self._tabs, self._numbers = asyncio.Semaphore(TABS), count()
        launch = {"executable_path": program, "chromium_sandbox": os.geteuid() != 0, "handle_sigint": False}
        launch |= crawler.settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
        launch["args"] = [*launch.get("args", []), *_NO_NETWORK]  # type: ignore[misc]
        own = with_settings(crawler, {"PLAYWRIGHT_LAUNCH_OPTIONS": launch, "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": 0})
        own.signals = SignalManager(own)  # the engine has started long ago, and the handler waits to be told
        self._handler = ScrapyPlaywrightDownloadHandler(own)
        self._started = asyncio.ensure_future(own.signals.send_catch_log_async(signals.engine_started))

    async def render(self, shell: Download) -> Download | Failure:
        """Raises OutOfBudget, or UserError if Chromium does not start."""
        await asyncio.shield(self._started)
        async with self._tabs:
            name = f"tab {next(self._numbers)}"  # a context of its own: a process that can be ended, and no memory
            try:
                async with asyncio.timeout(self._timeout) as clock:
                    tab = Tab(shell, self._relay, clock, self._timeout)
                    await self._handler.download_request(request := self._request(shell.url, name, tab))
                    return await tab.read(request.meta["playwright_page"])
            except TimeoutError:
                return Failure("the browser took longer than DOWNLOAD_TIMEOUT")
            except Error as error:
                if "BrowserType.launch" in error.message:
                    raise UserError(f"Chromium does not start: {error.message.splitlines()[0]}") from None
                return Failure(f"the browser failed: {error.message.splitlines()[0]}")
            finally:
                await self._close(name)

    async def close(self) -> None:
        await self._started
        with suppress(Exception):  # a browser that has died has nothing to close
            await self._handler.close()

    def _request(self, url: str, name: str, tab: Tab) -> Request:
        meta: dict[str, Any] = {
            "playwright": True,
            "playwright_context": name,
            "playwright_context_kwargs": self._context,
            "playwright_include_page": True,
            "playwright_page_init_callback": tab.connect,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},  # a page that tries to leave never loads
            "verbatim_url": True,
        }
        return Request(url, meta=meta)

    async def _close(self, name: str) -> None:
        if wrapper := self._handler.context_wrappers.get(name):
            with suppress(Error):
                await wrapper.context.close()
