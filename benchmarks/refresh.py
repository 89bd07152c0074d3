"""Daily refreshes of a job board of 5,000 pages, each with the default settings and no limit of its own."""

import json
import subprocess
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from board import Board
from generated import KEYWORDS
from tables import print_table

POSTINGS, EDITED_A_DAY = 4750, 20
NEW_A_DAY = [60, 100, 20, 0, 150, 60, 80]
BOARDS = {
    "Newest first, with ETags": {"newest_first": True, "etags": True},
    "Newest first, no validators": {"newest_first": True, "etags": False},
    "Oldest first, with ETags": {"newest_first": False, "etags": True},
}


def run(board: Board, out: Path) -> tuple[int, float, list[dict]]:
    """The requests, the seconds, and all the lines so far."""
    arguments = {"keywords": ",".join(KEYWORDS[:2]), "seeds": board.url, "out": out, "max_pages": 0, "refresh": 1}
    command = ["scrapy", "crawl", "topic", "-sDOWNLOAD_DELAY=0", *(f"-a{name}={v}" for name, v in arguments.items())]
    before, started = board.requests, monotonic()
    subprocess.run(command, check=True, capture_output=True)
    lines = [json.loads(line) for line in (out / "pages.jsonl").read_bytes().splitlines()]
    return board.requests - before, monotonic() - started, lines


def rows(seed: int) -> Iterator[list[object]]:
    for name, kind in BOARDS.items():
        board, found, wanted, requests, seconds = Board(POSTINGS, seed=seed, **kind), 0, 0, [], []
        with TemporaryDirectory() as out:
            full, _, lines = run(board, Path(out))
            for count in NEW_A_DAY:
                board.edit_and_withdraw(EDITED_A_DAY)
                new = {f"{board.url}/job/{posting.number}" for posting in board.add(count) if posting.relevant}
                made, took, lines = run(board, Path(out))
                found, wanted = found + len(new & {line["url"] for line in lines}), wanted + len(new)
                requests, seconds = [*requests, made], [*seconds, took]
        edited = [board.postings[int(line["url"].rpartition("/")[2])] for line in lines if line["version"] > 1]
        shares = f"{sum(requests) / len(requests) / full:.1%}, {max(requests) / full:.1%}"
        false = sum(not posting.edition for posting in edited)
        yield [name, f"{full:,}", f"{found} of {wanted}", shares, len(edited), false, f"{max(seconds):.1f}"]


parser = ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
print_table(
    [
        *("Board", "Full crawl", "New and relevant, found that day", "Requests against it: mean, most"),
        *("New versions", "False ones", "Seconds, most"),
    ],
    rows(parser.parse_args().seed),
)
