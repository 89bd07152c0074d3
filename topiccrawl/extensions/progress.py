"""What the user sees: the topic as it was read, progress, and the summary."""

import logging
import sys
from collections.abc import Callable
from contextlib import ExitStack

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.log import get_scrapy_root_handler

from topiccrawl import internals
from topiccrawl.component import Component
from topiccrawl.log_filters import make_printable
from topiccrawl.results.failure import has_failed
from topiccrawl.results.figures import Figures
from topiccrawl.results.summary import opening, summary

logger = logging.getLogger(__name__)

REDRAW = 0.5  # seconds


class Progress(Component):
    """A live display on a terminal, and a log line now and then anywhere else."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._ticker = create_looping_call(self._tick)
        self._is_stopping = False
        self._show: Callable[[Figures], None] = _log
        self._display = ExitStack()
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self) -> None:
        if handler := get_scrapy_root_handler():
            handler.addFilter(make_printable)
        for line in opening(self.crawl):
            logger.info(line)
        settings = self.crawler.settings
        if not (interval := settings.getfloat("LOGSTATS_INTERVAL")):
            return
        if sys.stderr.isatty() and settings.getbool("LOG_ENABLED") and not settings["LOG_FILE"]:
            from topiccrawl.results.display import live_display  # rich is slow to import

            self._show, interval = self._display.enter_context(live_display()), REDRAW
        self._ticker.start(interval, now=False)

    def _tick(self) -> None:
        if not self._is_stopping and internals.is_closing(self.crawler.engine):
            self._is_stopping = True
            logger.info("Stopping, once the requests in flight have ended. Ctrl-C again stops at once.")
        self._show(self._figures())

    def _close(self, reason: str) -> None:
        if self._ticker.running:
            self._ticker.stop()
        self._display.close()
        self._figures()
        logger.log(logging.ERROR if has_failed(self.crawl, reason) else logging.INFO, summary(self.crawl, reason))

    def _figures(self) -> Figures:
        figures = Figures.of(self.crawl)
        for name, value in figures._asdict().items():
            self.crawler.stats.set_value(f"topic/{name}", value)
        return figures


def _log(figures: Figures) -> None:
    logger.info(f"{figures.progress}, {figures.pace}{f'. Waiting for {figures.troubles}' if figures.troubles else ''}")
