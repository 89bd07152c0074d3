"""Errands: requests that skip the frontier, as those of a media pipeline, a browser or an `await` do."""

import asyncio
from time import monotonic

from scrapy import Request
from scrapy.exceptions import DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from topiccrawl import internals
from topiccrawl.component import Component, is_errand
from topiccrawl.failures import describe
from topiccrawl.frontier.link import LOST, State
from topiccrawl.middlewares.answers import heed
from topiccrawl.reasons import Reason
from topiccrawl.urls import random_id, resolve
from topiccrawl.visit import Visit

LOOK = 0.5  # seconds


class ErrandsMiddleware(Component):
    """Each takes a turn of its host and a place in the budget, and is recorded. So does each of its redirects."""

    async def process_request(self, request: Request) -> None:
        if not is_errand(request):
            return
        crawl, url = self.crawl, resolve(request.url) or request.url
        referer = (request.headers.get("Referer") or b"").decode("latin-1")
        visit = Visit(crawl.frontier.new_link(random_id(), url, 0, 0, referer or url))
        visit.link.state, visit.link.request = State.DONE, LOST
        host = crawl.hosts[visit.link.host]
        if crawl.budget.left <= 0:
            raise IgnoreRequest(Reason.BUDGET)
        if host.is_lost(monotonic(), crawl.options.outage_wait):
            raise IgnoreRequest(host.trouble)
        request.meta["errand"] = visit
        if not crawl.budget.reserve(visit):
            raise IgnoreRequest(Reason.BUDGET)
        turn = crawl.book(host) + monotonic()
        while not internals.is_closing(self.crawler.engine):
            if monotonic() >= turn:
                return
            await asyncio.sleep(min(turn - monotonic(), LOOK))
        raise IgnoreRequest(Reason.BUDGET)  # this run has no more requests to give

    def process_response(self, request: Request, response: Response) -> Response:
        if visit := request.meta.pop("errand", None):
            self.crawl.budget.answer(visit, response.status)
            heed(self.crawl.hosts[visit.link.host], response)
            self._record(visit, None)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if request.meta.get("is_scripted") and isinstance(exception, DownloadTimeoutError):
            request.meta["dont_retry"] = True  # it may be meant to stay open
        if visit := request.meta.pop("errand", None):
            self._record(visit, describe(exception))

    def _record(self, visit: Visit, failure: str | None) -> None:
        visit.conclude(Reason.ERRAND, failure)
        self.crawl.budget.settle(visit)
        if visit.status or failure != Reason.BUDGET:
            self.crawl.record(visit)
