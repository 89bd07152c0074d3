"""Text from pages on a terminal, and the progress of a long job."""

import re
import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 2  # a job that is done by then shows no progress
LINE_INTERVAL = 10  # seconds, where there is no terminal

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the characters that command a terminal, and that XML forbids."""
    return _CONTROL.sub("", text)


def with_progress(pages: Iterable[T], label: str, total: int) -> Iterator[T]:
    is_live, started = sys.stderr.isatty(), monotonic()
    due = started + QUIET_SECONDS
    for done, page in enumerate(pages):
        if (now := monotonic()) > due and done:
            due = now + (0.2 if is_live else LINE_INTERVAL)
            line = f"{label} {done:,} of {total:,} pages, {(total - done) * (now - started) / done:.0f} s left"
            print(f"\x1b[K{line}" if is_live else line, end="\r" if is_live else "\n", file=sys.stderr, flush=True)
        yield page
    if is_live:
        print("\x1b[K", end="", file=sys.stderr, flush=True)
