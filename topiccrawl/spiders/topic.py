"""The spider: makes requests for seeds and links, and turns each response into one item."""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware

from topiccrawl import internals
from topiccrawl.analysis import Analyser
from topiccrawl.crawl import Crawl
from topiccrawl.frontier.link import Link
from topiccrawl.items import page_item
from topiccrawl.options import Options
from topiccrawl.reasons import Reason
from topiccrawl.topic_input import read_job
from topiccrawl.visit import Visit

SEED_PRIORITY = 2  # ahead of any link that a strategy ranks


class TopicSpider(Spider):
    name = "topic"
    crawl: Crawl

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
        page = self._analyse(response.body, visit.link.url)
        if isinstance(page, Reason):
            visit.conclude(page)
            return
        visit.page = page
        item = page_item(visit, page)
        if self.crawl.options.keep_html:
            item["html"] = response.text
        yield item

    @cached_property
    def _analyse(self) -> Analyser:
        return Analyser(self.crawl.job.topic, self.crawl.keywords)

    @cached_property
    def _referer(self) -> RefererMiddleware | None:
        return self.crawler.get_spider_middleware(RefererMiddleware)
