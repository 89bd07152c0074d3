"""Times each feature in a small and a large crawl of a generated web."""

import shutil
import socket
import subprocess
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from generated import KEYWORDS, Web, url, vocabulary
from scrapyd_client import ScrapydClient
from tables import print_table
from watched import crawl, environment, home_pages, write_topic

from topiccrawl.frontier.strategies.choices import STRATEGIES
from topiccrawl.relevance.choices import ALGORITHMS

ROOT = Path(__file__).resolve().parents[1]
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WEB = Web(20)
SEEDS = home_pages(WEB)


def command(folder: Path, pages: int, seeds=SEEDS, keywords=KEYWORDS, feed: str = "", **settings: object) -> float:
    options = [f"-o{folder / feed}"] if feed else []
    return crawl(WEB, write_topic(folder, seeds, keywords), pages, *options, DOWNLOAD_DELAY=0, **settings).seconds


def scrapyd(folder: Path, pages: int) -> float:
    """From scheduling the job to its end."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    checkout = shutil.copytree(ROOT, folder / "checkout", ignore=shutil.ignore_patterns(".*", "output"))
    config, address = checkout / "scrapy.cfg", f"http://127.0.0.1:{port}"
    config.write_text(config.read_text().replace("http://127.0.0.1:6800", address))
    (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.1\n")
    daemon = subprocess.Popen(["scrapyd"], cwd=folder, env=environment(WEB), stdout=subprocess.DEVNULL)
    try:
        sleep(3)
        subprocess.run(["scrapyd-deploy"], cwd=checkout, check=True, capture_output=True)
        client, started = ScrapydClient(address), monotonic()
        WEB.answered.clear()
        arguments = {"topic": write_topic(folder, SEEDS), "max_pages": pages, "setting": "DOWNLOAD_DELAY=0"}
        client.schedule("topiccrawl", "topic", list(arguments.items()))
        while not client.jobs("topiccrawl")["finished"]:
            sleep(0.2)
        assert len(WEB.answered) == pages
        return monotonic() - started
    finally:
        daemon.terminate()
        daemon.wait()


CASES: dict[str, Callable[[Path, int], float]] = {
    "defaults": command,
    **{name: partial(command, TOPIC_STRATEGY=name) for name in STRATEGIES if name != "adaptive"},
    **{name: partial(command, TOPIC_RELEVANCE=name) for name in ALGORITHMS if name != "learned"},
    "1,000 keywords": partial(command, keywords=[*KEYWORDS, *vocabulary(0)[-498:], *vocabulary(1)[-498:]]),
    "100,000 seeds": partial(command, seeds=[url(host) for host in range(100_000)]),
    "CSV export": partial(command, feed="pages.csv"),
    "JSON export": partial(command, feed="pages.json"),
    "scrapyd": scrapyd,
    "the model": partial(command, TOPIC_MODEL=MODEL),
}


def seconds(name: str, pages: int) -> str:
    with TemporaryDirectory() as folder:
        return f"{CASES[name](Path(folder), pages):.1f}"


parser = ArgumentParser(description=__doc__)
parser.add_argument("--cases", nargs="*", default=list(CASES))
parser.add_argument("--pages", nargs="*", type=int, default=[20, 1000])
arguments = parser.parse_args()
print_table(
    ["Seconds", *(f"{pages:,} pages" for pages in arguments.pages)],
    ([name, *(seconds(name, pages) for pages in arguments.pages)] for name in arguments.cases),
)
