"""The spider: makes requests for seeds and links, and turns each response into one item."""

import os
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, NoReturn, Self, cast

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.spidermiddlewares.referer import RefererMiddleware

from topiccrawl import internals
from topiccrawl.crawl import Crawl
from topiccrawl.examples import Examples
from topiccrawl.frontier.link import SEED_BOOST, Link
from topiccrawl.items import page_item
from topiccrawl.options import Options
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason, Stop
from topiccrawl.topic_input import read_job
from topiccrawl.visit import Visit
from topiccrawl.worker import Failure
from topiccrawl.workers import WorkerError, Workers

MAX_WORKERS = 3  # more would only wait for the reactor


class TopicSpider(Spider):
    name = "topic"
    crawl: Crawl
    _workers: Workers
    _examples: Examples | None = None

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
        spider._start_workers()
        crawler.signals.connect(spider._release, signals.engine_stopped)
        internals.keep_cookies_offline()
        return spider

    async def start(self) -> AsyncIterator[Request]:
        """Seeds become rows like any link, of which there may be a million, and get their requests in turn."""
        if self.crawl.options.model:
            await self._analyse(Download("", b"\0"))  # a model that cannot be loaded costs no request
        if self.crawl.needs_teaching:
            self._examples = Examples(self.crawl, self._analyse)
            for url in self._examples.missing:
                yield Request(
                    url, self.keep_example, priority=SEED_BOOST + 1, dont_filter=True, cb_kwargs={"source": url}
                )
            await self._learn_from(self._examples)
        self.crawl.frontier.plant(self.crawl.job.topic.seeds)

    def request_for(self, link: Link) -> Request:
        """The request for a link whose turn has come."""
        request = Request(link.url, meta={"verbatim_url": True})
        if link.parent_url and self._referer:
            self._referer.get_processed_request(request, Response(link.parent_url))
        return request

    async def parse(self, response: Response, **kwargs: Any) -> AsyncIterator[Any]:
        visit: Visit = response.meta["visit"]
        page = await self._analyse(_download(response))
        if isinstance(page, Failure):
            visit.conclude(Reason.UNREADABLE, page.cause)
            return
        if isinstance(page, Reason):
            visit.conclude(page)
            return
        visit.page = page
        yield page_item(visit, page)

    def keep_example(self, response: Response, source: str) -> None:
        response.meta["visit"].conclude(Reason.EXAMPLE)
        if self._examples:
            self._examples.downloads[source] = _download(response)

    async def _learn_from(self, examples: Examples) -> None:
        await examples.wait()
        if not self.crawl.keywords:
            self.crawl.keywords |= await examples.keywords() or self._halt("no example could be read: give keywords")
            self.logger.info("Keywords from the examples: %s", " | ".join(self.crawl.keywords))
            await self._workers.close()
            self._start_workers()
        async for page, on_topic in examples.pages():
            self.crawl.relevance.teach(page, on_topic)
        self.crawl.mark_taught()

    def _start_workers(self) -> None:
        crawl, options = self.crawl, self.crawl.options
        limit = options.workers or (1 if options.model else min(os.cpu_count() or 1, MAX_WORKERS))
        self._workers = Workers(
            limit, "topiccrawl.analysis:Analyser", crawl.job.topic, crawl.keywords, options.model, options.keep_html
        )

    async def _analyse(self, download: Download) -> Reading | Reason | Failure:
        try:
            return cast("Reading | Reason | Failure", await self._workers.run(download))
        except WorkerError as error:
            self._halt(str(error))

    def _halt(self, cause: str) -> NoReturn:
        self.crawl.database.halt(cause)
        raise CloseSpider(Stop.HALTED, error=True)

    async def _release(self) -> None:
        await self._workers.close()
        self.crawl.close()

    @cached_property
    def _referer(self) -> RefererMiddleware | None:
        return self.crawler.get_spider_middleware(RefererMiddleware)


def _download(response: Response) -> Download:
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    robots = tuple(value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag"))
    return Download(response.meta["visit"].link.url, response.body, content_type, robots)
