"""Politeness, CPU, memory, disk and start-up in broad crawls of a generated web, and the commands on them."""

import sqlite3
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from commands import timings
from generated import Web, url
from tables import print_table
from watched import crawl, home_pages, write_topic

HOSTS = 200
WARM_UP, WINDOW = 10, 30  # seconds


def polite_share(hosts: int, stalled: int) -> float:
    """Of one page a second from each host that answers."""
    web = Web(hosts, latency=0.1, stalled=stalled)
    with TemporaryDirectory() as folder:
        run = crawl(web, write_topic(Path(folder), home_pages(web)), 10**6, CLOSESPIDER_TIMEOUT=WARM_UP + WINDOW)
    return sum(WARM_UP <= time < WARM_UP + WINDOW for time in run.answered) / WINDOW / (hosts - stalled)


def first_request() -> float:
    web = Web(1)
    with TemporaryDirectory() as folder:
        return crawl(web, write_topic(Path(folder), home_pages(web)), 1).first_request


def long_crawl(strategy: str, pages: int, folder: Path) -> list[object]:
    web, settings = Web(HOSTS), {"TOPIC_STRATEGY": strategy, "DOWNLOAD_DELAY": 0}
    folder.mkdir()
    topic, database = write_topic(folder, home_pages(web)), folder / "out/crawl.db"
    run = crawl(web, topic, pages, **settings)
    with closing(sqlite3.connect(database)) as db:
        (waiting,) = db.execute("SELECT count(*) FROM links WHERE state < 2").fetchone()
    resumed = crawl(web, topic, pages + 100, **settings)
    early, late = (run.cpu_ms(end - pages // 20, end) for end in (pages // 10, pages))
    figures = (
        f"{figure:.1f}" for figure in (early, late, resumed.first_request, database.stat().st_size / pages / 1024)
    )
    return [
        strategy,
        round(pages / run.seconds),
        f"{waiting:,}",
        round(max(run.megabytes, resumed.megabytes)),
        *figures,
    ]


def commands(large: Path, small: Path) -> Iterator[list[str]]:
    web = Web(2)
    crawl(web, write_topic(small, [url(0), url(1, 5)]), 100, DOWNLOAD_DELAY=0)
    for (name, on_small), (_, on_large) in zip(timings(small / "out"), timings(large / "out"), strict=True):
        yield [name, on_small, on_large]


def short_crawls() -> Iterator[list[object]]:
    yield ["Seconds to a new crawl's first request", median(first_request() for _ in range(5))]
    for hosts, stalled in ((HOSTS, 0), (HOSTS, 10), (HOSTS // 3, 10)):
        yield [f"Share of the polite rate: {hosts} hosts, {stalled} of them stalled", polite_share(hosts, stalled)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000)
    parser.add_argument("--strategies", nargs="+", default=["adaptive", "pagerank"])
    pages, strategies = vars(parser.parse_args()).values()
    print_table(["", "Measured"], short_crawls())
    cpu = (f"CPU ms a page at {end:,}" for end in (pages // 10, pages))
    header = [
        "Strategy",
        "Pages a second",
        "Links waiting",
        "Memory, MB",
        *cpu,
        "Seconds to resume",
        "crawl.db, KB a page",
    ]
    with TemporaryDirectory() as folder:
        print_table(header, (long_crawl(name, pages, Path(folder, name)) for name in strategies))
        print_table(["", "100 pages", f"{pages:,} pages"], commands(Path(folder, strategies[0]), Path(folder)))


if __name__ == "__main__":
    main()
