"""The scheduler: turns the frontier's links into requests, and requests into links."""

import asyncio
from math import inf
from time import monotonic
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.core.scheduler import BaseScheduler
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from topiccrawl import internals, stored_requests
from topiccrawl.component import Component
from topiccrawl.frontier.link import LOST, Link
from topiccrawl.frontier.patience import PROMPT
from topiccrawl.reasons import Reason, Stop
from topiccrawl.results.failure import has_failed
from topiccrawl.urls import digest, random_id, resolve, url_id
from topiccrawl.visit import Visit


class TopicScheduler(Component, BaseScheduler):
    """Hands out a request only when its host is free: in the downloader's own queues, priority no longer counts."""

    supports_skip_dupefilter_once = True

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._flying: dict[int, tuple[Request, Visit]] = {}  # by Request.id
        self._out: set[Request] = set()  # the same requests
        self._held: dict[int, Request] = {}  # by link: retries, redirects, and what JSON cannot hold
        self._asked: dict[Visit, list[tuple[Request, str, bool]]] = {}
        self._alarm: asyncio.TimerHandle | None = None
        crawler.signals.connect(self._stop, signals.spider_idle)

    def open(self, spider: Spider) -> None:
        self._spider: Any = spider

    def close(self, reason: str) -> None:
        if self._alarm:
            self._alarm.cancel()
        for _, visit in self._flying.values():
            if visit.status > 0 and not visit.over:  # the others were cut short, and wait for a resume
                self._settle(visit)

    def has_pending_requests(self) -> bool:
        self._sweep()
        return self.crawl.stop_reason(monotonic()) is None

    def next_request(self) -> Request | None:
        self._sweep()
        while visit := self.crawl.take(monotonic()):
            if request := self._request_for(visit.link):
                request.meta.update(visit=visit, depth=visit.link.depth)
                self._flying[request.id] = request, visit
                self._out.add(request)
                return request
            self.crawl.skip(visit, Reason.REQUEST_LOST)
        self._set_alarm()
        return None

    def enqueue_request(self, request: Request) -> bool:
        url = resolve(request.url)
        earlier, visit = self._flying.get(request.parent_id or -1, (None, None))
        continues = request.meta.pop("visit", None) is visit and visit is not None and not visit.over
        retry = request.meta.pop("skip_dupefilter_once", False)
        link = None
        if url and earlier and visit and continues and not retry and _is_redirect(request, earlier):
            # A page may set a cookie and send the crawler back, but only once.
            again = [url_id(resolve(hop) or hop) for hop in request.meta["redirect_urls"]].count(url_id(url)) == 1
            stored = stored_requests.redirected(visit.link.request)
            link = self.crawl.redirect(visit, url, request.priority, stored, again)
        elif earlier and visit and continues and (retry or (request.url == earlier.url and not visit.page)):
            link = visit.link
            link.boost = request.priority
            self.crawl.put_back(visit)
        elif url and earlier and visit and visit.page and not visit.over and not self.crawl.job.follows_links:
            # It is queued with its page's record, and so has the evidence of its link before it can be chosen.
            self._asked.setdefault(visit, []).append((request, url, retry or request.dont_filter))
            return True
        elif url:
            return self._add(request, url, visit, retry or request.dont_filter)
        return link is not None and self._hold(link, request)

    def _add(self, request: Request, url: str, parent: Visit | None, repeat: bool) -> bool:
        """Queue a request that the spider yielded."""
        frontier = self.crawl.frontier
        key = url_id(url)
        link = frontier.find([key]).get(key)
        # A request with a callback of its own is not answered by a fetch of the same URL as a plain link.
        fetched_plainly = link and not frontier.is_open(link) and link.request is None
        if (
            repeat
            or request.method != "GET"
            or (fetched_plainly and request.callback not in (None, self._spider.parse))
        ):
            key = random_id() if repeat else digest(self.crawler.request_fingerprinter.fingerprint(request))
            link = frontier.find([key]).get(key)
        if link and not frontier.is_open(link):
            return False
        depth, parent_url = request.meta.get("depth", 0), parent.link.url if parent else None
        if link is None:
            link = frontier.new_link(key, url, depth, 0, parent_url)
        link.depth, link.tunnel, link.boost = min(link.depth, depth), 0, request.priority
        link.request = stored_requests.dump(request, self._spider)
        self.crawl.add(link, parent)
        return self._hold(link, request) if link.request == LOST else link.reason is None

    def _hold(self, link: Link, request: Request) -> bool:
        if link.reason is None:
            self._held[link.id] = request
        return link.reason is None

    def _request_for(self, link: Link) -> Request | None:
        if link.id in self._held:
            return self._held.pop(link.id)
        request: Request | None
        if link.request is None:
            request = self._spider.request_for(link)
        else:
            request = stored_requests.load(link.request, link.url, self._spider)
        if request:
            request.priority = link.boost
        return request

    def _sweep(self) -> None:
        """Record the requests that Scrapy is done with, and that gave no page item."""
        for request in self._out - internals.in_progress(self.crawler.engine):
            self._out.remove(request)
            _, visit = self._flying.pop(request.id)
            if not visit.over:
                self._settle(visit)

    def _settle(self, visit: Visit) -> None:
        for request, url, repeat in self._asked.pop(visit, ()):
            self._add(request, url, visit, repeat)
        if visit.line:
            self.crawl.mark_duplicate(visit)
        elif visit.verdict is None and visit.status >= 300:
            visit.conclude(Reason.HTTP_ERROR, f"HTTP {visit.status}")
        elif visit.verdict in (None, Reason.SAVED):
            visit.conclude(Reason.NO_ITEM)
        self.crawl.finish(visit, visit.line)
        if visit.line:
            self.crawl.lines.catch_up()

    def _set_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        if self.crawl.budget.left > 0:
            # No event tells when a host that the others wait for turns slow.
            wait = min((self.crawl.hosts.wake_at or inf) - monotonic(), PROMPT)
            self._alarm = asyncio.get_event_loop().call_later(wait, internals.wake, self.crawler.engine)

    def _stop(self) -> None:
        reason = self.crawl.stop_reason(monotonic()) or Stop.FINISHED
        raise CloseSpider(reason, error=has_failed(self.crawl, reason))


def _is_redirect(request: Request, earlier: Request) -> bool:
    return bool(request.meta.get("redirect_times", 0) > earlier.meta.get("redirect_times", 0))
