"""The live display of a crawl on a terminal."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from topiccrawl.results.figures import Figures
from topiccrawl.results.terminal import printable


@contextmanager
def live_display() -> Iterator[Callable[[Figures], None]]:
    """Gives a function that draws it. Log lines scroll above it."""
    terminal = sys.stderr
    handlers = [h for h in logging.root.handlers if isinstance(h, logging.StreamHandler) and h.stream is terminal]
    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        for handler in handlers:
            handler.setStream(sys.stderr)
        try:
            yield lambda figures: live.update(_picture(figures), refresh=True)
        finally:
            for handler in handlers:
                handler.setStream(terminal)


def _picture(figures: Figures) -> Group:
    def line(text: str, style: str = "") -> Text:
        return Text(printable(text), style, no_wrap=True, overflow="ellipsis")

    return Group(
        line(""),
        line(figures.progress, "bold"),
        *([Group(ProgressBar(figures.max_pages, figures.fetched, 60), line(""))] if figures.max_pages else []),
        line(figures.pace.capitalize()),
        *(line(f"  + {title}", "green") for title in figures.latest_titles),
        *([Text(printable(f"Waiting for {figures.troubles}"), "yellow")] if figures.troubles else []),
    )
