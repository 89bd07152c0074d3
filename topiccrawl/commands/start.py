"""`scrapy start`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict, get_config

from topiccrawl import command
from topiccrawl.errors import UserError


class Command(command.Command):
    words = range(1, 10_000)

    def syntax(self) -> str:
        return "<node> ... -a topic=NAME [-a NAME=VALUE] [-s TOPIC_REDIS_URL=URL]"

    def short_desc(self) -> str:
        return "Start one shared crawl on scrapyd nodes: a worker for each time that a node is named"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-a", dest="pairs", action="append", default=[], metavar="NAME=VALUE", help="as for crawl")

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from topiccrawl.cluster.connection import without_password
        from topiccrawl.cluster.nodes import Node
        from topiccrawl.options import Options
        from topiccrawl.topic_input import read_job

        if not all("=" in pair for pair in options.pairs):
            raise UsageError("use -a NAME=VALUE", print_help=False)
        arguments, settings = arglist_to_dict(options.pairs), arglist_to_dict(options.set)
        read_job(arguments)
        _check_files(arguments)
        if not (url := Options.from_settings(self.settings).redis_url):
            raise UserError("set TOPIC_REDIS_URL, or each node would crawl everything by itself")
        if "TOPIC_REDIS_URL" in settings and url != without_password(url):
            settings["TOPIC_REDIS_URL"] = without_password(url)
            yield "Redis's password is not sent, as scrapyd would log it. Each node needs it in REDISCLI_AUTH."
        project = get_config().get("deploy", "project", fallback="topiccrawl")
        for node in [Node(address, project) for address in words]:
            yield f"Started: {node.start('topic', arguments, settings)}"
        yield "`scrapy gather` copies the pages to this machine, now or when the workers have ended."


def _check_files(arguments: dict[str, str]) -> None:
    for name in ("topic", "seeds", "cookies"):
        path = Path(arguments.get(name, "")[:200])
        if path.is_file() and not path.is_absolute() and not (name == "topic" and path.parent == Path("seeds")):
            raise UserError(
                f"the nodes do not have {path}. Put the topic and its files in seeds/ and deploy again, "
                "or give an absolute path that every node has"
            )
