"""Scores one page, so that a topic can be tried before a crawl."""

from collections.abc import AsyncIterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response

from topiccrawl.examples import FILE_URL
from topiccrawl.focus import Focus
from topiccrawl.frontier.link import Link
from topiccrawl.log_filters import install_log_filters
from topiccrawl.page.download import Download
from topiccrawl.results.summary import seed_failures
from topiccrawl.topic_input import Job
from topiccrawl.visit import Visit


class TrialSpider(Spider):
    """It has no name, as only `explain` runs it. The page is the job's seed, or else the file."""

    focus: Focus
    file: Path | None = None
    visit: Visit | None = None
    failure = ""  # why there is no visit

    @classmethod
    def from_crawler(cls, crawler: Crawler, job: Job, file: Path | None) -> Self:
        spider = super().from_crawler(crawler, name="trial", file=file)
        install_log_filters()
        spider.focus = Focus(crawler, job)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        async for request in self.focus.prepare():
            yield request
        for url in self.focus.crawl.job.topic.seeds:
            yield Request(url)
        if self.file:
            visit = Visit(Link(0, FILE_URL, "", 0))
            visit.receive(await self.focus.analyse(Download(FILE_URL, self.file.read_bytes())))
            self._judge(visit)

    async def parse(self, response: Response, **kwargs: Any) -> None:
        self._judge(await self.focus.read(response))

    def _judge(self, visit: Visit) -> None:
        if visit.page:
            self.focus.crawl.judge(visit)
        self.visit = replace(visit)  # the scheduler goes on to record its own

    def closed(self, reason: str) -> None:
        crawl = self.focus.crawl
        self.failure = crawl.database.fault or "; ".join(f"{url}: {cause}" for url, cause in seed_failures(crawl))
