"""`scrapy gather`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from topiccrawl import command
from topiccrawl.errors import UserError
from topiccrawl.reasons import Reason


class Command(command.Command):
    words = range(2)

    def syntax(self) -> str:
        return "[<folder>] [--delete] [-s TOPIC_REDIS_URL=URL]"

    def short_desc(self) -> str:
        return "Copy a shared crawl from Redis into an ordinary crawl folder"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--delete", action="store_true", help="then delete it from Redis, if no worker is running")

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from redis import RedisError

        from topiccrawl.cluster.connection import connect
        from topiccrawl.cluster.gather import Gathering
        from topiccrawl.results.report import write_report
        from topiccrawl.store.archive import OUTPUT

        if not (url := self.settings["TOPIC_REDIS_URL"]):
            raise UserError("set TOPIC_REDIS_URL to the Redis that the workers use")
        try:
            crawl = Gathering(connect(url))
            folder, running = Path(words[0]).expanduser() if words else OUTPUT / crawl.name, crawl.workers
            verdicts = crawl.into(folder)
            yield f"Gathered {sum(verdicts.values()):,} requests and {verdicts.get(Reason.SAVED, 0):,} saved pages."
            if running:
                yield f"Workers that are still running: {running}. The same command adds what they find."
            yield f"Pages: {(folder / 'pages.jsonl').resolve()}"
            yield f"Report: {write_report(folder).resolve()}"
            if options.delete:
                crawl.delete()
                yield "Deleted from Redis."
        except RedisError as error:
            raise UserError(f"Redis failed: {error}") from None
