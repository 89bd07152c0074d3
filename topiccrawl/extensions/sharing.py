"""Keeps a worker in step with the others."""

from time import monotonic
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from topiccrawl import internals
from topiccrawl.component import Component

STEP = 0.1  # seconds


class Sharing(Component):
    def __init__(self, crawler: Crawler) -> None:
        if crawler.settings["TOPIC_REDIS_URL"] in (None, "", "None"):
            raise NotConfigured
        super().__init__(crawler)
        self._steps = create_looping_call(self._step)
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self) -> None:
        self._steps.start(STEP, now=False)

    def _close(self) -> None:
        if self._steps.running:
            self._steps.stop()

    def _step(self) -> None:
        crawl: Any = self.crawl  # a SharedCrawl, whose import would cost every other crawl that of redis
        try:
            crawl.step(monotonic())
        except Exception as error:  # a worker that is out of step must not keep its hosts
            crawl.database.halt(f"the worker cannot keep in step: {error!r}")
            raise
        finally:
            internals.wake(self.crawler.engine)
