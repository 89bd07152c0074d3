"""The spider: makes requests for seeds and links, and turns each response into one item."""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware

from topiccrawl.focus import Focus
from topiccrawl.frontier.link import Link
from topiccrawl.items import page_item
from topiccrawl.log_filters import install_log_filters
from topiccrawl.topic_input import read_job


class TopicSpider(Spider):
    name = "topic"
    focus: Focus

    @classmethod
    def from_crawler(cls, crawler: Crawler, **arguments: Any) -> Self:
        """A subclass takes arguments of its own by declaring them as class attributes."""
        install_log_filters()
        own = {
            name
            for name in arguments
            if name.startswith("_") or (hasattr(cls, name) and not hasattr(TopicSpider, name))
        }
        job = read_job({name: value for name, value in arguments.items() if name not in own})
        spider = super().from_crawler(crawler, **{name: arguments[name] for name in own})
        spider.focus = Focus(crawler, job)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        """Seeds become rows like any link, of which there may be a million, and get their requests in turn."""
        async for request in self.focus.prepare():
            yield request
        self.focus.crawl.plant()

    def request_for(self, link: Link) -> Request:
        """The request for a link whose turn has come."""
        request = Request(link.url, meta={"verbatim_url": True})
        if link.parent_url and self._referer:
            self._referer.get_processed_request(request, Response(link.parent_url))
        return request

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        visit = await self.focus.read(response)
        if visit.page:
            yield page_item(visit, visit.page)

    @cached_property
    def _referer(self) -> RefererMiddleware | None:
        return self.crawler.get_spider_middleware(RefererMiddleware)
