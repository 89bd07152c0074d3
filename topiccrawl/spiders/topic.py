"""The spider: makes requests for seeds and links, and turns each response into one item."""

import os
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware

from topiccrawl import internals
from topiccrawl.crawl import Crawl
from topiccrawl.frontier.link import Link
from topiccrawl.items import page_item
from topiccrawl.options import Options
from topiccrawl.reasons import Reason
from topiccrawl.topic_input import read_job
from topiccrawl.visit import Visit
from topiccrawl.worker import Failure
from topiccrawl.workers import WorkerError, Workers

SEED_PRIORITY = 2  # ahead of any link that a strategy ranks
MAX_WORKERS = 3  # more would only wait for the reactor


class TopicSpider(Spider):
    name = "topic"
    crawl: Crawl
    _workers: Workers

    @classmethod
    def from_crawler(cls, crawler: Crawler, **arguments: Any) -> Self:
        """Raises UserError, before any request, if anything that the user gave is wrong.

        A subclass takes arguments of its own by declaring them as class attributes.
        """
        own = {
            name
            for name in arguments
            if name.startswith("_") or (hasattr(cls, name) and not hasattr(TopicSpider, name))
        }
        job = read_job({name: value for name, value in arguments.items() if name not in own})
        spider = super().from_crawler(crawler, **{name: arguments[name] for name in own})
        spider.crawl = Crawl(job, Options.from_settings(crawler.settings))
        analyser = "topiccrawl.analysis:Analyser", job.topic, spider.crawl.keywords
        spider._workers = Workers(spider.crawl.options.workers or min(os.cpu_count() or 1, MAX_WORKERS), *analyser)
        crawler.signals.connect(spider._release, signals.engine_stopped)
        internals.keep_cookies_offline()
        return spider

    async def start(self) -> AsyncIterator[Request]:
        for url in self.crawl.job.topic.seeds:
            yield Request(url, priority=SEED_PRIORITY)

    def request_for(self, link: Link) -> Request:
        """The request for a link whose turn has come."""
        request = Request(link.url, meta={"verbatim_url": True})
        if link.parent_url and self._referer:
            self._referer.get_processed_request(request, Response(link.parent_url))
        return request

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        visit: Visit = response.meta["visit"]
        try:
            page = await self._workers.run(response.body, visit.link.url)
        except WorkerError as error:
            self.crawl.halt(str(error))
            raise CloseSpider(str(error), error=True) from None
        if isinstance(page, Failure):
            visit.conclude(Reason.UNREADABLE, page.cause)
            return
        if isinstance(page, Reason):
            visit.conclude(page)
            return
        visit.page = page
        item = page_item(visit, page)
        if self.crawl.options.keep_html:
            item["html"] = response.text
        yield item

    async def _release(self) -> None:
        await self._workers.close()
        self.crawl.close()

    @cached_property
    def _referer(self) -> RefererMiddleware | None:
        return self.crawler.get_spider_middleware(RefererMiddleware)
