"""Politeness, CPU, memory, disk and start-up in broad crawls of a generated web."""

import sqlite3
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from generated import Web
from tables import print_table
from watched import crawl, home_pages, write_topic

HOSTS = 200
WARM_UP, WINDOW = 10, 30  # seconds


def polite_share(stalled: int) -> float:
    """Of one page a second from each host that answers."""
    web = Web(HOSTS, latency=0.1, stalled=stalled)
    with TemporaryDirectory() as folder:
        run = crawl(web, write_topic(Path(folder), home_pages(web)), 10**6, CLOSESPIDER_TIMEOUT=WARM_UP + WINDOW)
    return sum(WARM_UP <= time < WARM_UP + WINDOW for time in run.answered) / WINDOW / (HOSTS - stalled)


def first_request() -> float:
    web = Web(1)
    with TemporaryDirectory() as folder:
        return crawl(web, write_topic(Path(folder), home_pages(web)), 1).first_request


def long_crawl(strategy: str, pages: int) -> list[object]:
    web, settings = Web(HOSTS), {"TOPIC_STRATEGY": strategy, "DOWNLOAD_DELAY": 0}
    with TemporaryDirectory() as folder:
        topic, out = write_topic(Path(folder), home_pages(web)), Path(folder, "out")
        run = crawl(web, topic, pages, **settings)
        with closing(sqlite3.connect(out / "crawl.db")) as db:
            (waiting,) = db.execute("SELECT count(*) FROM links WHERE state < 2").fetchone()
        disk = (out / "crawl.db").stat().st_size / pages / 1024
        resumed = crawl(web, topic, pages + 100, **settings)
    early, late = (run.cpu_ms(end - pages // 20, end) for end in (pages // 10, pages))
    figures = (f"{figure:.1f}" for figure in (early, late, resumed.first_request, disk))
    return [
        strategy,
        round(pages / run.seconds),
        f"{waiting:,}",
        round(max(run.megabytes, resumed.megabytes)),
        *figures,
    ]


def short_crawls() -> Iterator[list[object]]:
    yield ["Seconds to a new crawl's first request", median(first_request() for _ in range(5))]
    yield [f"Share of the polite rate, {HOSTS} hosts", polite_share(0)]
    yield ["The same, with 10 of them stalled", polite_share(10)]


parser = ArgumentParser(description=__doc__)
parser.add_argument("--pages", type=int, default=100_000)
parser.add_argument("--strategies", nargs="*", default=["adaptive", "pagerank"])
arguments = parser.parse_args()

if __name__ == "__main__":
    print_table(["", "Measured"], short_crawls())
    cpu = (f"CPU ms a page at {pages:,}" for pages in (arguments.pages // 10, arguments.pages))
    print_table(
        ["Strategy", "Pages a second", "Links waiting", "Memory, MB", *cpu, "Seconds to resume", "crawl.db, KB a page"],
        (long_crawl(strategy, arguments.pages) for strategy in arguments.strategies),
    )
