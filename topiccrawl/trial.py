"""Tries a topic on one page, in a crawl of its own that is thrown away."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from topiccrawl.errors import UserError
from topiccrawl.reasons import Reason
from topiccrawl.results.explanation import explain_score, explain_text
from topiccrawl.spiders.trial import TrialSpider
from topiccrawl.store.archive import find_crawl
from topiccrawl.topic_input import is_topic, read_job

_QUIET = {"LOG_LEVEL": "WARNING", "LOG_FORMAT": "%(message)s", "TOPIC_OUTAGE_WAIT": 0, "FEEDS": {}}
_NO_PROGRESS = {"topiccrawl.extensions.progress.Progress": None}


def is_trial(name: str, target: str) -> bool:
    """The name is a topic's, and not a crawl's that the target could be a URL of."""
    if not is_topic(name):
        return name.endswith(".toml")
    try:
        find_crawl(name)
    except UserError:
        return True
    return Path(target).expanduser().is_file()


def try_topic(arguments: dict[str, Any], target: str, settings: Settings) -> Iterator[str]:
    file = Path(target).expanduser()
    if not file.is_file() and file.suffix in (".html", ".htm") and "/" not in target:
        raise UserError(f"there is no file {target}")
    seeds = [] if file.is_file() else [target]
    settings.setdict(_QUIET, "spider")
    settings.set("TOPIC_REDIS_URL", None, "cmdline")
    settings["EXTENSIONS"].update(_NO_PROGRESS, "spider")
    with TemporaryDirectory() as out:
        job = read_job({**arguments, "seeds": seeds, "out": out, "max_pages": 0}, follows_links=False)
        process = AsyncCrawlerProcess(settings)
        crawler = process.create_crawler(TrialSpider)
        task = process.crawl(crawler, job=job, file=None if seeds else file)
        process.start()
        task.result()
    spider = crawler.spider
    assert isinstance(spider, TrialSpider)
    if not (visit := spider.visit):
        raise UserError(spider.failure)
    yield "It would be saved." if visit.verdict == Reason.SAVED else f"It would not be saved: {visit.verdict}."
    if page := visit.page:
        yield from ("", *explain_score(visit.score or 0.0, spider.focus.crawl.threshold, visit.parts, page.keywords))
        yield from ("", *explain_text(page.title, page.text))
