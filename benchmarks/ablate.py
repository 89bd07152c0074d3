"""Takes out each signal in turn, in simulated crawls: the product's core with no network, four requests in flight."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from multiprocessing import get_context
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from recorded import WEBS, Task, measure, serve, tasks, web
from scrapy.settings import Settings
from tables import print_table

from topiccrawl import settings
from topiccrawl.analysis import Analyser
from topiccrawl.crawl import Crawl
from topiccrawl.frontier.strategies import adaptive, signals
from topiccrawl.options import Options
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.relevance import learned
from topiccrawl.topic_input import read_job


def removals() -> Iterator[tuple[str, AbstractContextManager[Any]]]:
    yield "nothing", nullcontext()
    features = signals.features
    for number, name in enumerate(signals.SIGNALS):

        def without(*arguments: Any, column: int = number) -> signals.Features:
            known = features(*arguments)
            known.signals[:, column] = 0
            return known

        if name not in ("bias", "meaning"):
            yield name, patch.object(adaptive, "features", without)
    for trait in signals.TRAIT_STEPS:
        yield f"trait: {trait.name.lower()}", patch.dict(signals.TRAIT_STEPS, {trait: signals.Belief()})
    yield "online learning", patch.object(adaptive.Predictor, "learn", lambda *_: None)
    yield "credit for leads", patch.object(adaptive.Adaptive, "_leads", lambda _, batch: np.zeros(len(batch)))
    yield "patience", patch.object(adaptive.Adaptive, "predicts", False)
    for sign in ("title", "links", "alone", "parents", "likeness"):
        weights = {name: getattr(learned, name)._replace(**{sign: 0}) for name in ("TEACHER", "STUDENT")}
        yield f"relevance: {sign}", patch.multiple(learned, **weights)


def simulate(task: Task, readings: dict[str, Reading | Reason]) -> tuple[float, float]:
    """Harvest and F1. `readings` keeps the task's analysed pages for the next simulation."""
    values = Settings()
    values.setmodule(settings)
    values.set("DOWNLOAD_DELAY", 0)
    pages, fetched, saved = web(task["web"]).replies, set(), set()
    with TemporaryDirectory() as out:
        arguments = {name: task[name] for name in ("keywords", "seeds", "allowed_domains")}
        job = read_job({**arguments, "max_pages": task["budget"], "out": out})
        with closing(Crawl(job, Options.from_settings(values))) as crawl:
            crawl.learning.save = lambda: None  # nothing resumes a simulation
            analyse, flying = Analyser(job.topic, crawl.keywords), deque()
            crawl.frontier.plant(job.topic.seeds)
            while flying.extend(iter(lambda: crawl.take(0.0), None)) or flying:
                visit = flying.popleft()
                url, name = visit.link.url, serve.key(visit.link.url)
                crawl.answer(visit, 200 if name in pages else 404)
                crawl.hosts[visit.link.host].succeed(0.0, 0.0)
                if url not in readings:
                    body = pages.get(name, b"").partition(b"\r\n\r\n")[2]
                    readings[url] = analyse(Download(url, body)) if body else Reason.HTTP_ERROR
                if isinstance(readings[url], Reading):
                    visit.page = readings[url]
                    crawl.judge(visit)
                else:
                    visit.conclude(readings[url])
                crawl.finish(visit)
                fetched.add(name)
                saved |= {name} if visit.verdict == Reason.SAVED else set()
    relevant = fetched & measure.on_topic(web(task["web"]), task["labels"])
    return len(relevant) / task["budget"], 2 * len(relevant & saved) / max(len(relevant) + len(saved), 1)


def all_removals(task: Task) -> dict[str, tuple[float, float]]:
    readings, results = {}, {}
    for name, removal in removals():
        with removal:
            results[name] = simulate(task, readings)
    return results


def main() -> None:
    chosen = tasks("published") + tasks("tuning")
    for name in WEBS:
        web(name)  # before the fork, so that it is loaded once
    with get_context("fork").Pool() as pool:
        results = list(zip(chosen, pool.map(all_removals, chosen, 1), strict=True))

    def row(name: str) -> list[object]:
        harvests, f1s = ([mean(r[name][n] for task, r in results if task["web"] == w) for w in WEBS] for n in (0, 1))
        return [name, *harvests, mean(harvests), mean(f1s)]

    print_table(["Without", *WEBS, "Mean harvest", "Mean F1"], map(row, results[0][1]))


if __name__ == "__main__":
    main()
