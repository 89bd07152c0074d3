"""Has a crawl's pages analysed in worker processes, and its relevance taught by the examples."""

import logging
import os
from collections.abc import AsyncIterator
from typing import cast

from topiccrawl.crawl import Crawl
from topiccrawl.errors import UserError
from topiccrawl.examples import Examples
from topiccrawl.keywords import example_keywords
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading, Recalled, Wanted
from topiccrawl.reasons import Reason
from topiccrawl.worker import Failure
from topiccrawl.workers import Workers

logger = logging.getLogger(__name__)

MAX_WORKERS = 3  # more would only wait for the reactor


class Analyst:
    """Its methods raise UserError if no page at all can be analysed."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl = crawl
        self._workers = self._hire()

    async def __call__(self, source: Download | Recalled) -> Reading | Reason | Failure:
        return cast("Reading | Reason | Failure", await self._workers.run(source))

    async def learn_from(self, examples: Examples) -> None:
        crawl = self._crawl
        if not crawl.keywords:
            texts = [(f"{page.title} {page.title} {page.text}", on) async for page, on in self._read(examples)]
            if not (keywords := example_keywords(texts, crawl.job.topic)):
                raise UserError("no example could be read: give keywords")
            crawl.keywords |= keywords
            logger.info("Keywords from the examples: %s", " | ".join(keywords))
            await self.close()
            self._workers = self._hire()
        async for page, on_topic in self._read(examples):
            crawl.relevance.teach(page, on_topic)
        crawl.mark_taught()

    async def close(self) -> None:
        await self._workers.close()

    async def _read(self, examples: Examples) -> AsyncIterator[tuple[Reading, bool]]:
        for name, source, on_topic in examples:
            page = await self(source)
            if isinstance(page, Reading) and page.text:
                examples.remember(name, page)
                yield page, on_topic
            else:
                logger.warning("The example %s has no main text.", name)

    def _hire(self) -> Workers:
        crawl, options = self._crawl, self._crawl.options
        limit = options.workers or (1 if options.model else min(os.cpu_count() or 1, MAX_WORKERS))
        topic = crawl.job.topic.model_copy(update={"seeds": (), "logins": {}, "headers": {}, "cookies": ()})
        media = bool(options.images_store or options.files_store)
        wanted = Wanted(options.model, html=options.keep_html, media=media, every_page=crawl.threshold == 0)
        return Workers(limit, "topiccrawl.analysis:Analyser", topic, crawl.keywords, wanted)
