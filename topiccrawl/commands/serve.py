"""`scrapy serve`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from topiccrawl import command


class Command(command.Command):
    words = range(1, sys.maxsize)

    def syntax(self) -> str:
        return "<name> [<name> ...] [options]"

    def short_desc(self) -> str:
        return "Serve a search page, a JSON API and an Atom feed over crawls"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from topiccrawl.search.server import Server
        from topiccrawl.store.archive import find_crawl

        with Server([find_crawl(name) for name in words], options.host, options.port) as server:
            yield f"Search at {server.url} until Ctrl-C. The API is at /api?q=, and the feed at /feed."
            server.serve_forever()
