"""Politeness, CPU, memory, disk and start-up in broad crawls of a generated web, and the commands on them."""

import sqlite3
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

from commands import timings
from generated import Web, url
from tables import print_table
from watched import crawl, home_pages, write_topic

HOSTS = 200
WARM_UP, WINDOW = 10, 30  # seconds
TURNS, TURN, SETTLED = 2, 3000, 400  # resumes, their pages, and those at each end that are not timed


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


def grow(strategy: str, pages: int, folder: Path) -> list[object]:
    """A crawl of `pages` in `folder`, and one of a tenth of that inside it."""
    web, settings = Web(HOSTS), {"TOPIC_STRATEGY": strategy, "DOWNLOAD_DELAY": 0}
    (folder / "small").mkdir(parents=True)
    crawl(web, write_topic(folder / "small", home_pages(web)), pages // 10, **settings)
    run, database = crawl(web, write_topic(folder, home_pages(web)), pages, **settings), folder / "out/crawl.db"
    waiting = count(database, "links WHERE state < 2")
    return [strategy, f"{waiting:,}", round(run.megabytes), f"{database.stat().st_size / pages / 1024:.1f}"]


def go_on(strategy: str, folder: Path) -> list[object]:
    """Both crawls are resumed in turns, as a machine's speed drifts."""
    web, settings = Web(HOSTS), {"TOPIC_STRATEGY": strategy, "DOWNLOAD_DELAY": 0}
    small, large = runs = [], []
    for _ in range(TURNS):
        for place, own in zip((folder / "small", folder), runs, strict=True):
            own.append(crawl(web, place / "topic.toml", count(place / "out/crawl.db", "fetches") + TURN, **settings))
    early, late = (mean(run.cpu_ms(SETTLED, TURN - SETTLED) for run in own) for own in (small, large))
    speed = mean((TURN - 2 * SETTLED) / (run.answered[-SETTLED] - run.answered[SETTLED]) for run in large)
    resume, memory = (max(getattr(run, name) for run in large) for name in ("first_request", "megabytes"))
    return [strategy, f"{early:.1f}", f"{late:.1f}", round(speed), f"{resume:.1f}", round(memory)]


def count(database: Path, rows: str) -> int:
    with closing(sqlite3.connect(database)) as db:
        return db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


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
    parser.add_argument("--parts", nargs="+", default=["short", "grow", "resume", "commands"])
    parser.add_argument("--folder", help="keeps the large crawls, for the later parts")
    pages, strategies, parts, kept = vars(parser.parse_args()).values()
    if "short" in parts:
        print_table(["", "Measured"], short_crawls())
    with TemporaryDirectory() as scratch:
        folders = {name: Path(kept or scratch, name) for name in strategies}
        if "grow" in parts:
            header = ["Strategy", "Links waiting", "Memory, MB", "crawl.db, KB a page"]
            print_table(header, (grow(name, pages, folder) for name, folder in folders.items()))
        if "resume" in parts:
            cpu = (f"CPU ms a page at {size:,}" for size in (pages // 10, pages))
            header = ["Strategy", *cpu, "Pages a second there", "Seconds to resume", "Memory, MB"]
            print_table(header, (go_on(name, folder) for name, folder in folders.items()))
        if "commands" in parts:
            print_table(["", "100 pages", f"{pages:,} pages"], commands(folders[strategies[0]], Path(scratch)))


if __name__ == "__main__":
    main()
