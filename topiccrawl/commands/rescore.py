"""`scrapy rescore`."""

import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing

from topiccrawl import command

SHOWN = 10  # of the pages that came, and of those that went


class Command(command.Command):
    words = range(1, 2)

    def syntax(self) -> str:
        return "<name> [-a topic=FILE] [-a keywords=WORDS] [-s TOPIC_THRESHOLD=N]"

    def short_desc(self) -> str:
        return "Apply a changed topic, threshold or algorithm to a crawl's stored pages"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        command.add_topic_option(parser)

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from topiccrawl.crawl import Crawl
        from topiccrawl.options import Options
        from topiccrawl.rescoring import job_again, rescore
        from topiccrawl.results.report import write_report
        from topiccrawl.store.archive import Archive, find_crawl

        folder = find_crawl(words[0])
        with closing(Archive(folder)) as archive:
            job, settings = job_again(archive, dict(options.topic)), self.settings_with(archive.typed["settings"])
        with closing(Crawl(job, Options.from_settings(settings), afresh=True)) as crawl:
            yield (
                f"Changed: {'; '.join(crawl.changes)}."
                if crawl.changes
                else "The topic and the settings are unchanged."
            )
            changes = asyncio.run(rescore(crawl))
        came, went, pages = changes.came.values(), changes.went.values(), changes.is_saved.values()
        yield f"Rescored {len(pages):,} pages: {sum(pages):,} saved. {len(came):,} came, and {len(went):,} went."
        for sign, moves in (("+", came), ("-", went)):
            for move in sorted(moves, key=lambda move: -abs(move.now - move.before))[:SHOWN]:
                why = "" if sign == "+" else f"  ({move.verdict})"
                yield f"  {sign} {move.before:.3f} -> {move.now:.3f}  {move.title}  {move.url}{why}"
            if len(moves) > SHOWN:
                yield f"  {sign} and {len(moves) - SHOWN:,} more"
        yield f"Pages: {(folder / 'pages.jsonl').resolve()}"
        if changes.earlier:
            yield f"Earlier pages: {changes.earlier.resolve()}"
        yield f"Report: {write_report(folder).resolve()}"
