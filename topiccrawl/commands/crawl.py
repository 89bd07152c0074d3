"""`scrapy crawl`, with one clear message in place of a traceback."""

import gc
import logging
import sys
from argparse import Namespace

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES

from topiccrawl.errors import UserError, unknown
from topiccrawl.log_filters import install_log_filters
from topiccrawl.worker import GC_THRESHOLD


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        settings = self.settings
        assert settings is not None
        install_log_filters()  # for the user's other spiders too
        gc.set_threshold(GC_THRESHOLD)
        level_was_asked_for = (settings.getpriority("LOG_LEVEL") or 0) > SETTINGS_PRIORITIES["project"]
        if settings["LOG_LEVEL"] == "INFO" and not level_was_asked_for and not settings["LOG_FILE"]:
            settings.set("LOG_FORMAT", "%(message)s", "command")
            settings.set("LOG_LEVELS", {"scrapy": "WARNING", "scrapy-playwright": "ERROR"}, "command")

    def run(self, args: list[str], opts: Namespace) -> None:
        process = self.crawler_process
        assert isinstance(process, AsyncCrawlerProcess)
        if len(args) != 1:
            raise UsageError(
                f"unexpected {' '.join(args[1:])!r}. Put an argument that has spaces in quotes" if args else ""
            )
        try:
            if args[0] not in process.spider_loader.list():
                raise UserError(unknown("spider", args[0], process.spider_loader.list()))
            crawler = process.create_crawler(args[0])
            task = process.crawl(crawler, **opts.spargs)
            gc.freeze()
            process.start()
            gc.freeze()  # or the exit would collect everything first
            if task.done():
                task.result()
        except UserError as error:
            print(f"error: {error}", file=sys.stderr)
            if process.settings["LOG_FILE"]:  # under scrapyd, that is where the user looks
                logging.getLogger(__name__).error("%s", error)
            self.exitcode = 2
        else:
            self.exitcode = int(crawler.stats.get_value("finish_reason_error", False))
