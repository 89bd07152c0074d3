"""Scrapy's media pipelines, for the pages that are saved. IMAGES_STORE and FILES_STORE turn them on."""

from collections.abc import Sequence
from logging import LogRecord
from typing import Any, NoReturn, Self

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.pipelines import files, images
from twisted.python.failure import Failure

from topiccrawl import internals
from topiccrawl.focus import FOCUSES
from topiccrawl.page.page import Media
from topiccrawl.reasons import LACKS_MEDIA, Reason
from topiccrawl.visit import Visit


class FilesPipeline(files.FilesPipeline):
    STORE_SETTING = "FILES_STORE"

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings[cls.STORE_SETTING]:
            raise NotConfigured  # with no message, which Scrapy would log
        files.logger.addFilter(_without_traceback)
        return super().from_crawler(crawler)

    def urls(self, media: Media) -> Sequence[str]:
        return media.files

    async def process_item(self, item: Any) -> Any:  # type: ignore[override]
        visit = ItemAdapter(item).get("visit")
        if not isinstance(visit, Visit):
            return await super().process_item(item)
        if visit.verdict == Reason.SAVED:
            item = await super().process_item(item)
            if visit.page and self.urls(visit.page.media) and internals.is_closing(self.crawler.engine):
                if not visit.over:
                    FOCUSES[self.crawler].crawl.put_back(visit)
                raise DropItem("the crawl was stopped among the page's media", log_level="DEBUG")
        return item

    def item_completed(self, results: list[Any], item: Any, info: Any) -> Any:
        visit = ItemAdapter(item).get("visit")
        if isinstance(visit, Visit) and any(not ok and str(result.value) == Reason.BUDGET for ok, result in results):
            visit.detail = LACKS_MEDIA
        return super().item_completed(results, item, info)

    def media_failed(self, failure: Failure, request: Request, info: Any) -> NoReturn:
        """Scrapy would log a traceback for any other kind of failure. crawl.db has a record of each request."""
        super().media_failed(Failure(IgnoreRequest(str(failure.value))), request, info)  # type: ignore[no-untyped-call]

    def get_media_requests(self, item: Any, info: Any) -> list[Request]:
        """After those for the URLs that a spider has put in the item itself."""
        visit, requests = ItemAdapter(item).get("visit"), super().get_media_requests(item, info)
        if not isinstance(visit, Visit) or not visit.page:
            return requests
        meta, headers = {"for_page": visit.link.url}, {"Referer": f"{visit.link.host}/"}
        return requests + [Request(url, NO_CALLBACK, headers=headers, meta=meta) for url in self.urls(visit.page.media)]


class ImagesPipeline(FilesPipeline, images.ImagesPipeline):
    STORE_SETTING = "IMAGES_STORE"

    def urls(self, media: Media) -> Sequence[str]:
        return media.images


def _without_traceback(record: LogRecord) -> bool:
    """A broken image is worth a line, with its cause."""
    if record.exc_info:
        record.msg, record.args, record.exc_info = f"{record.getMessage()} ({record.exc_info[1]})", None, None
    return True
