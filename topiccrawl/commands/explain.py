"""`scrapy explain`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing

from scrapy.exceptions import UsageError

from topiccrawl import command


class Command(command.Command):
    words = range(1, 3)

    def syntax(self) -> str:
        return "<name> <url>  |  <topic file> <url or HTML file>  |  -a keywords=WORDS <url or HTML file>"

    def short_desc(self) -> str:
        return "Say why a crawl saved, dropped or never fetched a URL, or try a topic on one page"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        command.add_topic_option(parser)

    def work(self, words: list[str], options: Namespace) -> Iterator[str]:
        from topiccrawl.trial import is_trial, try_topic

        *names, target = words
        if not names and not options.topic:
            raise UsageError
        if options.topic or is_trial(names[0], target):
            return try_topic(dict([*zip(["topic"], names, strict=False), *options.topic]), target, self.settings)
        return self._explain(names[0], target)

    def _explain(self, name: str, target: str) -> Iterator[str]:
        from topiccrawl.frontier.strategies.choices import chosen_strategy
        from topiccrawl.learning import Learning
        from topiccrawl.options import Options
        from topiccrawl.results.explanation import explain_url
        from topiccrawl.store.archive import Archive, find_crawl
        from topiccrawl.topic_input import Job, read_url

        with closing(Archive(find_crawl(name))) as archive:
            options = Options.from_settings(self.settings_with({"TOPIC_STRATEGY": archive.run["TOPIC_STRATEGY"]}))
            strategy = chosen_strategy(Job(topic=archive.topic, out=archive.folder), options)
            Learning(archive, archive.topic, archive.run["TOPIC_MODEL"], [strategy]).restore()
            yield from explain_url(archive, read_url(target), strategy)
