"""`scrapy report`."""

from argparse import Namespace
from collections.abc import Iterator

from topiccrawl import command


class Command(command.Command):
    words = range(1, 2)

    def syntax(self) -> str:
        return "<name>"

    def short_desc(self) -> str:
        return "Write a crawl's report.html"

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from topiccrawl.results.report import write_report
        from topiccrawl.store.archive import find_crawl

        yield f"Report: {write_report(find_crawl(words[0])).resolve()}"
