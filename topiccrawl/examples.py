"""The start of a crawl whose topic has examples: they are read before any other page is judged."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from time import monotonic

from topiccrawl.crawl import Crawl
from topiccrawl.keywords import example_keywords
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading

logger = logging.getLogger(__name__)

WAIT = 45.0  # seconds for the next example to arrive
FILE_URL = "http://example.invalid/"


class Examples:
    def __init__(self, crawl: Crawl, analyse: Callable[[Download], Awaitable[object]]) -> None:
        self._crawl, self._analyse = crawl, analyse
        topic = crawl.job.topic
        self._labels = dict.fromkeys(topic.examples, True) | dict.fromkeys(topic.counter_examples, False)
        self.downloads = {
            example.source: Download(FILE_URL, example.html.encode())
            for example in self._labels
            if example.html is not None
        }

    @property
    def missing(self) -> list[str]:
        """The URLs that have yet to be fetched into `downloads`."""
        return [example.source for example in self._labels if example.source not in self.downloads]

    async def wait(self) -> None:
        deadline, arrived = 0.0, -1
        while self.missing and self._crawl.stop_reason(monotonic()) is None:
            if len(self.downloads) > arrived:
                deadline, arrived = monotonic() + WAIT + self._crawl.options.delay, len(self.downloads)
            if monotonic() > deadline:
                break
            await asyncio.sleep(0.02)
        for url in self.missing:
            logger.warning("The example %s could not be fetched.", url)

    async def keywords(self) -> dict[str, float]:
        """For a topic that has nothing but examples."""
        texts = [(f"{page.title} {page.title} {page.text}", on_topic) async for page, on_topic in self.pages()]
        return example_keywords(texts, self._crawl.job.topic)

    async def pages(self) -> AsyncIterator[tuple[Reading, bool]]:
        for example, on_topic in self._labels.items():
            if download := self.downloads.get(example.source):
                page = await self._analyse(download)
                if isinstance(page, Reading) and page.text:
                    yield page, on_topic
                else:
                    logger.warning("The example %s has no main text.", example.source)
