"""A real crawl of a generated web, watched from outside."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL
from time import monotonic, sleep

import numpy as np
import psutil
from generated import KEYWORDS, Web, url


@dataclass
class Run:
    seconds: float
    first_request: float  # seconds after the start
    answered: list[float]  # the time of each page, from the start
    cpu: list[tuple[int, float]]  # pages so far, and the CPU seconds of all processes
    megabytes: float  # the most that all processes together had resident

    def cpu_ms(self, first: int, last: int) -> float:
        """For each page between two pages of the crawl."""
        before, after = np.interp([first, last], *zip(*self.cpu, strict=True))
        return 1000 * float(after - before) / (last - first)


def write_topic(folder: Path, seeds: Sequence[str], keywords: Sequence[str] = KEYWORDS) -> Path:
    path = folder / "topic.toml"
    path.write_text(f"keywords = {json.dumps(keywords)}\nseeds = {json.dumps(seeds)}\n", encoding="utf-8")
    return path


def home_pages(web: Web) -> list[str]:
    return [url(host) for host in range(web.hosts)]


def environment(web: Web) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name.lower() != "http_proxy"}
    return kept | {"http_proxy": web.proxy, "PYTHONDONTWRITEBYTECODE": ""}


def crawl(web: Web, topic: Path, pages: int, *options: str, **settings: object) -> Run:
    """Into the folder `out` beside the topic."""
    command = ["scrapy", "crawl", "topic", f"-atopic={topic}", f"-amax_pages={pages}", f"-aout={topic.parent / 'out'}"]
    command += [*options, *(f"-s{name}={value}" for name, value in settings.items())]
    web.asked.clear()
    web.answered.clear()
    started, cpu, resident = monotonic(), [(0, 0.0)], 0
    process = psutil.Popen(command, env=environment(web), stderr=DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            cpu.append((len(web.answered), sum(sum(member.cpu_times()[:4]) for member in family)))
            resident = max(resident, sum(member.memory_info().rss for member in family))
        sleep(0.2)
    if process.returncode:
        raise SystemExit(f"{' '.join(command)}: exit {process.returncode}")
    answered = [time - started for time in web.answered]
    return Run(monotonic() - started, web.asked[0] - started, answered, cpu, resident / 2**20)
