"""Times the commands that work on a finished crawl of the generated web. It changes that crawl."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import monotonic

from generated import url, vocabulary

from topiccrawl.search.engine import Engine
from topiccrawl.search.query import Search

ENGLISH, CHINESE = vocabulary(0), vocabulary(1)
# The most frequent words are in nearly every page of their language, and are the slowest to look for.
QUERIES = [
    "",
    "telescope",
    "望远镜 星云",
    "C++",
    *(
        " ".join(words[start : start + count])
        for words in (ENGLISH, CHINESE)
        for start in (0, 40, 900)
        for count in (1, 3)
    ),
    f'"{ENGLISH[0]} {ENGLISH[1]}"',
    f'"{CHINESE[0]}{CHINESE[1]}"',
]


def seconds(*words: object) -> str:
    started = monotonic()
    subprocess.run(["scrapy", *map(str, words)], check=True, capture_output=True)
    return f"{monotonic() - started:.1f} s"


def timings(folder: Path) -> Iterator[tuple[str, str]]:
    yield "`report`", seconds("report", folder)
    yield "`explain`", seconds("explain", folder, url(1, 5))
    yield "`rescore`, to save every page", seconds("rescore", folder, "-sTOPIC_THRESHOLD=0")
    yield "The first `search`, which builds the index", seconds("search", folder, "telescope")
    yield "A later `search`", seconds("search", folder, "望远镜")
    engine, times = Engine([folder]), []
    for query in QUERIES:
        started = monotonic()
        engine.search(Search(q=query))
        times.append(1000 * (monotonic() - started))
    yield (
        f"One of {len(QUERIES)} queries with its snippets: median, slowest",
        f"{median(times):.0f}, {max(times):.0f} ms",
    )
    index = sum(file.stat().st_size for file in (folder / "search").rglob("*"))
    yield "The index", f"{index / 2**20:,.1f} MB"
