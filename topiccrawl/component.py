"""What the Scrapy components share: the crawl that they serve."""

from copy import copy
from functools import cached_property
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler

from topiccrawl.crawl import Crawl
from topiccrawl.errors import UserError
from topiccrawl.focus import FOCUSES
from topiccrawl.network.addresses import are_strangers
from topiccrawl.visit import Visit


class Component:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    @cached_property
    def crawl(self) -> Crawl:
        if self.crawler not in FOCUSES:
            raise UserError(
                f"{self.crawler.spidercls.__name__} has no topic. In this project a spider must subclass TopicSpider; "
                "one in a project of its own can use the add-on. See docs/extending.md"
            )
        return FOCUSES[self.crawler].crawl


def visit_of(request: Request) -> Visit | None:
    """None for a request that did not come from the scheduler, such as one for robots.txt."""
    visit: Visit | None = request.meta.get("visit")
    return visit if visit and not visit.over else None


def is_errand(request: Request) -> bool:
    """It skips the frontier: see middlewares/errands.py."""
    return not visit_of(request) and not request.meta.get("is_robotstxt_request")


def is_foreign(request: Request) -> bool:
    """A page's script makes it to another organisation's host, where it must have none of the user's rights."""
    return bool(request.meta.get("is_scripted")) and are_strangers(request.url, request.meta["for_page"])


def again(request: Request) -> Request:
    """The request sent back to the frontier, without using up one of its retries."""
    return request.replace(meta={**request.meta, "skip_dupefilter_once": True})


def set_for_this_hop(request: Request, owner: str, headers: dict[str, str]) -> list[str]:
    """They replace those that the `owner` set before, which a redirect has copied. Returns the names of those."""
    earlier: list[str] = request.meta.pop(owner, [])
    for name in earlier:
        request.headers.pop(name, None)
    if headers:
        request.headers.update(headers)
        request.meta[owner] = list(headers)
    return earlier


def with_settings(crawler: Crawler, overrides: dict[str, Any]) -> Crawler:
    """A copy, for a download handler that needs settings of its own."""
    other = copy(crawler)
    other.settings = crawler.settings.copy()
    other.settings.frozen = False
    other.settings.setdict(overrides, 100)
    return other
