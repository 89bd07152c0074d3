"""What makes a Scrapy crawler a focused one, whichever spider it runs: a crawl, and an analyst for its responses."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from sqlite3 import DatabaseError
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response

from topiccrawl import internals
from topiccrawl.analyst import Analyst
from topiccrawl.browser.renderer import OutOfBudget, Renderer
from topiccrawl.crawl import Crawl
from topiccrawl.errors import UserError
from topiccrawl.examples import Examples
from topiccrawl.frontier.link import SEED_BOOST
from topiccrawl.options import Options
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading, Recalled
from topiccrawl.reasons import Reason, Stop
from topiccrawl.topic_input import Job
from topiccrawl.visit import Visit
from topiccrawl.worker import Failure

logger = logging.getLogger(__name__)

FOCUSES: WeakKeyDictionary[Crawler, "Focus"] = WeakKeyDictionary()


class Focus:
    def __init__(self, crawler: Crawler, job: Job) -> None:
        """Raises UserError, before any request, if anything that the user gave is wrong."""
        self.crawl = _open(job, Options.from_settings(crawler.settings))
        self._analyst = Analyst(self.crawl)
        self._renderer = Renderer(crawler, self.crawl.browser_needs, self._analyst)
        FOCUSES[crawler] = self
        crawler.signals.connect(self._release, signals.engine_stopped)
        internals.keep_cookies_offline()
        internals.remember_proxy_exceptions()

    async def prepare(self) -> AsyncIterator[Request]:
        """Yields the requests for the examples, and ends when pages can be judged."""
        if self.crawl.options.model:
            await self.analyse(Download("", b"\0"))  # a model that cannot be loaded costs no request
        if not self.crawl.needs_teaching:
            return
        examples = Examples(self.crawl)

        def keep(response: Response, source: str) -> None:
            response.meta["visit"].conclude(Reason.EXAMPLE)
            examples.sources[source] = _download(response)

        for url in examples.missing:
            yield Request(url, keep, priority=SEED_BOOST + 1, dont_filter=True, cb_kwargs={"source": url})
        await examples.wait()
        with self._halting():
            await self._analyst.learn_from(examples)

    async def read(self, response: Response) -> Visit:
        """The response's visit, with its page, or with the verdict on why it has none."""
        visit: Visit = response.meta["visit"]
        download = _download(response)
        try:
            with self._halting():
                visit.receive(await self._renderer.improve(visit, download, await self._analyst(download)))
        except OutOfBudget:
            self.crawl.put_back(visit)
        return visit

    async def analyse(self, source: Download | Recalled) -> Reading | Reason | Failure:
        with self._halting():
            return await self._analyst(source)

    @contextmanager
    def _halting(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.crawl.database.halt(str(error))
            raise CloseSpider(Stop.HALTED, error=True) from None

    async def _release(self) -> None:
        from topiccrawl.results.report import write_report  # not before the first request

        await self._analyst.close()
        await self._renderer.close()
        self.crawl.close()
        try:
            if not self.crawl.options.redis_url and not self.crawl.database.fault:
                write_report(self.crawl.job.out)
        except (UserError, DatabaseError) as error:
            logger.warning("There is no new report: %s", error)


def _open(job: Job, options: Options) -> Crawl:
    if not options.redis_url:
        return Crawl(job, options)
    from topiccrawl.cluster.crawl import SharedCrawl

    return SharedCrawl(job, options)


def _download(response: Response) -> Download:
    content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
    robots = tuple(value.decode("latin-1") for value in response.headers.getlist("X-Robots-Tag"))
    return Download(response.meta["visit"].link.url, response.body, content_type, robots)
