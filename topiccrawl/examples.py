"""A topic's examples and counter-examples, which are read before any other page is judged."""

import asyncio
import logging
from collections.abc import Iterator
from time import monotonic

import orjson

from topiccrawl.crawl import Crawl
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading, Recalled
from topiccrawl.urls import url_id

logger = logging.getLogger(__name__)

WAIT = 45.0  # seconds for the next example to arrive
FILE_URL = "http://example.invalid/"


class Examples:
    """A URL that the crawl has read, as a page or as an example, needs no request."""

    def __init__(self, crawl: Crawl) -> None:
        self._crawl, topic = crawl, crawl.job.topic
        self._labels = dict.fromkeys(topic.examples, True) | dict.fromkeys(topic.counter_examples, False)
        self.sources: dict[str, Download | Recalled] = {}
        for name, html in self._labels:
            if html is not None:
                self.sources[name] = Download(FILE_URL, html.encode())
            elif line := crawl.database.note(f"example/{name}"):
                self.sources[name] = Recalled.from_line(name, orjson.loads(line))
            elif page := crawl.database.page_of(url_id(name)):
                self.sources[name] = Recalled.from_line(name, page.line)

    def __iter__(self) -> Iterator[tuple[str, Download | Recalled, bool]]:
        return ((name, self.sources[name], on) for (name, _), on in self._labels.items() if name in self.sources)

    @property
    def missing(self) -> list[str]:
        """The URLs that have yet to be fetched into `sources`."""
        return [name for name, _ in self._labels if name not in self.sources]

    def remember(self, name: str, page: Reading) -> None:
        line = {"title": page.title, "text": page.text, "language": page.language}
        self._crawl.database.write_note(f"example/{name}", orjson.dumps(line))

    async def wait(self) -> None:
        deadline, arrived = 0.0, -1
        while self.missing and self._crawl.stop_reason(monotonic()) is None:
            if len(self.sources) > arrived:
                deadline, arrived = monotonic() + WAIT + self._crawl.options.delay, len(self.sources)
            if monotonic() > deadline:
                break
            await asyncio.sleep(0.02)
        for url in self.missing:
            logger.warning("The example %s could not be fetched.", url)
