"""What the commands share. They import their work only when run, as Scrapy loads them all at every start."""

import sys
from abc import abstractmethod
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import suppress
from sqlite3 import DatabaseError
from typing import Any

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.settings import SETTINGS_PRIORITIES, Settings

from topiccrawl.errors import UserError
from topiccrawl.results.terminal import printable


class Command(ScrapyCommand):
    """Prints the lines of `work`, or one clear message in place of a traceback."""

    requires_crawler_process = False
    settings: Settings
    words: range  # how many it takes

    @abstractmethod
    def work(self, words: list[str], options: Namespace) -> Iterable[str]: ...

    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) not in self.words:
            raise UsageError
        try:
            with suppress(BrokenPipeError):
                for line in self.work(args, opts):
                    self.show(line)
        except (UserError, DatabaseError) as error:
            cause = error if isinstance(error, UserError) else f"cannot read crawl.db: {error}"
            print(f"error: {printable(str(cause))}", file=sys.stderr)
            self.exitcode = 2
        except KeyboardInterrupt:
            self.exitcode = 130

    def show(self, line: str) -> None:
        print(printable(line), flush=True)

    def settings_with(self, stored: dict[str, Any]) -> Settings:
        """The project's, then a crawl's own, then those of this command line."""
        settings = self.settings.copy()
        settings.setdict(stored, SETTINGS_PRIORITIES["cmdline"] - 1)
        return settings


def add_topic_option(parser: ArgumentParser) -> None:
    def pair(text: str) -> tuple[str, str]:
        name, is_pair, value = text.partition("=")
        if not is_pair or name not in ("topic", "keywords"):
            raise ArgumentTypeError("use -a topic=FILE or -a keywords=WORD,WORD")
        return name, value

    parser.add_argument(
        "-a",
        dest="topic",
        action="append",
        type=pair,
        default=[],
        metavar="NAME=VALUE",
        help="the topic or its keywords",
    )
