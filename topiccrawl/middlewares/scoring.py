"""Scores the pages and the items of a spider that has callbacks of its own."""

from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.http import Response

from topiccrawl.component import Component, visit_of
from topiccrawl.focus import FOCUSES
from topiccrawl.items import as_line, page_item
from topiccrawl.reading import Recalled
from topiccrawl.reasons import NOT_CONTENT, Reason
from topiccrawl.visit import Visit

SCORE_FIELD = "topic_score"


class ScoringMiddleware(Component):
    """A spider middleware. A page's only item has the page's verdict; any other is judged by its own text."""

    async def process_start(self, start: AsyncIterator[Any]) -> AsyncIterator[Any]:
        for source in (FOCUSES[self.crawler].prepare(), start):
            async for request in source:
                yield request

    async def process_spider_output(self, response: Response, result: AsyncIterator[Any]) -> AsyncIterator[Any]:
        visit = visit_of(response.request) if response.request else None
        is_unread = visit and not visit.verdict and response.status < 300
        if visit and is_unread and (page := (await FOCUSES[self.crawler].read(response)).page):
            self.crawl.judge(visit)
            visit.line = as_line({**page_item(visit, page), "score": visit.score})
        items, failure = [], None
        try:
            async for output in result:
                if visit and not isinstance(output, Request) and ItemAdapter.is_item(output):
                    items.append(output)
                else:
                    yield output
        except Exception as error:  # what a callback gave before it failed still counts
            failure = error
        for item in items:
            assert visit
            is_the_page = len(items) == 1 and visit.page and visit.page.refusal not in NOT_CONTENT
            if self._keeps(item, visit if is_the_page else await self._judge_alone(item, visit)):
                yield item
        if failure:
            raise failure

    async def _judge_alone(self, item: Any, parent: Visit) -> Visit:
        adapter, visit = ItemAdapter(item), Visit(parent.link)
        texts = list(_texts(item))
        title = next(_texts([adapter.get("title"), adapter.get("name"), texts]), "")
        language = parent.page.language if parent.page else None
        visit.receive(await FOCUSES[self.crawler].analyse(Recalled(parent.link.url, title, "\n".join(texts), language)))
        if visit.page:
            self.crawl.judge(visit)
        return visit

    def _keeps(self, item: Any, visit: Visit) -> bool:
        adapter = ItemAdapter(item)
        with suppress(KeyError, AttributeError):  # its class has no such field, or is frozen
            adapter[SCORE_FIELD] = visit.score
        self.crawler.stats.inc_value(f"topic/items_{'kept' if visit.verdict == Reason.SAVED else 'dropped'}")
        return visit.verdict == Reason.SAVED


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        if not value.startswith(("http://", "https://")):
            yield value
    elif isinstance(value, list | tuple | set):
        for part in value:
            yield from _texts(part)
    elif ItemAdapter.is_item(value):
        yield from _texts(list(ItemAdapter(value).values()))
