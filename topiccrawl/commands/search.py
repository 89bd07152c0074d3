"""`scrapy search`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

from topiccrawl import command
from topiccrawl.errors import UserError, first_fault
from topiccrawl.results.terminal import printable


class Command(command.Command):
    words = range(2, sys.maxsize)

    def syntax(self) -> str:
        return "<name> <query> [options]"

    def short_desc(self) -> str:
        return "Search the saved pages of a crawl"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--site", help="only this site's pages")
        parser.add_argument("--since", metavar="DATE", help="only pages published on or after this day")
        parser.add_argument("--until", metavar="DATE", help="only pages published on or before this day")
        parser.add_argument("--sort", help="best (the default) or newest")
        parser.add_argument("--size", metavar="N", help="results to show (default: 10)")
        parser.add_argument("--page", metavar="N", help="which page of results")

    def show(self, line: str) -> None:
        print(line)  # it has marks of its own

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from pydantic import ValidationError

        from topiccrawl.search.engine import Engine
        from topiccrawl.search.query import Search
        from topiccrawl.store.archive import find_crawl

        try:
            search = Search.model_validate({**vars(options), "q": " ".join(words[1:])})
        except ValidationError as error:
            raise UserError(first_fault(error)) from None
        results = Engine([find_crawl(words[0])]).search(search)
        for rank, hit in enumerate(results.hits, (search.page - 1) * search.size + 1):
            day = hit.page.line.get("published")
            yield f"{rank}. {_marked(hit.title)}{' (gone)' * hit.gone}"
            yield f"   {hit.page.url}  score {hit.page.score:.2f}{f'  {printable(str(day))}' if day else ''}"
            yield f"   {_marked(hit.snippet)}\n"
        yield f"{results.total:,} {'page matches' if results.total == 1 else 'pages match'}."


def _marked(pieces: Iterable[tuple[str, bool]]) -> str:
    form = "\x1b[1;33m{}\x1b[0m" if sys.stdout.isatty() else "[{}]"
    return "".join(form.format(printable(text)) if marked else printable(text) for text, marked in pieces)
