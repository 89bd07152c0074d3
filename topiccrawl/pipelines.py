"""The item pipelines. Only the last drops an item: the links of an off-topic page are needed too.

Items that a spider makes for itself, with no visit, pass through untouched.
"""

from typing import Any

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from topiccrawl.component import Component
from topiccrawl.items import as_line
from topiccrawl.reasons import Reason
from topiccrawl.visit import Visit


class PagePipeline(Component):
    def process_item(self, item: Any) -> Any:
        adapter = ItemAdapter(item)
        if isinstance(visit := adapter.get("visit"), Visit):
            self.process_page(adapter, visit)
        return item

    def process_page(self, item: ItemAdapter, visit: Visit) -> None:
        raise NotImplementedError


class ScorePipeline(PagePipeline):
    def process_page(self, item: ItemAdapter, visit: Visit) -> None:
        self.crawl.judge(visit)
        item["score"] = visit.score


class DuplicatePipeline(PagePipeline):
    def process_page(self, item: ItemAdapter, visit: Visit) -> None:
        self.crawl.mark_duplicate(visit)


class RecordPipeline(PagePipeline):
    """Commits the page, saved or not, and lets its links into the frontier."""

    def process_page(self, item: ItemAdapter, visit: Visit) -> None:
        self.crawl.finish(visit, as_line(item))


class JsonLinesPipeline(PagePipeline):
    def process_page(self, item: ItemAdapter, visit: Visit) -> None:
        del item["visit"]
        if visit.verdict != Reason.SAVED or self.crawl.database.fault:
            raise DropItem(self.crawl.database.fault or str(visit.verdict), log_level="DEBUG")
        self.crawl.lines.catch_up()
