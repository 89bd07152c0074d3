"""What the user sees: the topic as it was read, progress, and the summary."""

import logging
from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from topiccrawl.component import Component
from topiccrawl.reasons import Reason
from topiccrawl.results.summary import opening, summary, troubles

logger = logging.getLogger(__name__)


class Progress(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._ticker = create_looping_call(self._tick)
        crawler.signals.connect(self._open, signals.spider_opened)
        crawler.signals.connect(self._close, signals.spider_closed)

    def _open(self) -> None:
        self._started = monotonic()
        for line in opening(self.crawl):
            logger.info(line)
        if interval := self.crawler.settings.getfloat("LOGSTATS_INTERVAL"):
            self._ticker.start(interval, now=False)

    def _tick(self) -> None:
        self._update_stats()
        crawl = self.crawl
        budget = f" of {crawl.job.max_pages:,}" if crawl.job.max_pages else ""
        waiting = f". Waiting for {hosts}" if (hosts := troubles(crawl)) else ""
        speed = (crawl.answered - crawl.answered_before) / (monotonic() - self._started)
        logger.info(
            f"Fetched {crawl.answered:,}{budget}, saved {crawl.verdicts[Reason.SAVED]:,}, {speed:.1f} a second{waiting}"
        )

    def _close(self, reason: str) -> None:
        if self._ticker.running:
            self._ticker.stop()
        self._update_stats()
        logger.log(logging.ERROR if self.crawl.has_failed(reason) else logging.INFO, summary(self.crawl, reason))

    def _update_stats(self) -> None:
        self.crawler.stats.set_value("topic/fetched", self.crawl.answered)
        self.crawler.stats.set_value("topic/saved", self.crawl.verdicts[Reason.SAVED])
