"""Keeps a fault in a spider, a pipeline or an algorithm from using up the crawl."""

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from twisted.python.failure import Failure

from topiccrawl.component import Component, visit_of
from topiccrawl.reasons import Reason

MAX_IN_A_ROW = 5


class Crashes(Component):
    """Scrapy logs the traceback. The page is fetched again by the next run."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not self.crawl.job.follows_links:  # another project's errors are its own business
            raise NotConfigured
        self._in_a_row = 0
        for signal in (signals.spider_error, signals.item_error):
            crawler.signals.connect(self._crashed, signal)
        for signal in (signals.item_scraped, signals.item_dropped):
            crawler.signals.connect(self._worked, signal)

    def _crashed(self, failure: Failure, response: Response | None) -> None:
        cause = f"{type(failure.value).__name__}: {failure.value}"
        if response and response.request and (visit := visit_of(response.request)):
            visit.conclude(Reason.CRASHED, cause)
            if visit.link.attempts:  # those that crashed here and there come back together
                return
        self._in_a_row += 1
        if self._in_a_row >= MAX_IN_A_ROW or response is None:
            self.crawl.database.halt(f"the code fails with {cause}. Once that is mended, the same command continues")

    def _worked(self) -> None:
        self._in_a_row = 0
