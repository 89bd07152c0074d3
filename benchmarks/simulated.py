"""Simulated crawls of the recorded webs: the product's core with no network, four requests in flight."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from recorded import WEBS, Task, measure, serve, web
from scrapy.settings import Settings

from topiccrawl import settings
from topiccrawl.analysis import Analyser
from topiccrawl.crawl import Crawl
from topiccrawl.options import Options
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.topic_input import read_job

T = TypeVar("T")
Readings = dict[str, Reading | Reason]


class Simulation(NamedTuple):
    crawl: Crawl
    fetched: set[str]
    saved: set[str]
    relevant: set[str]  # in the whole web


@contextmanager
def simulation(task: Task, readings: Readings, budget: int) -> Iterator[Simulation]:
    """Gives the crawl when it has ended. `readings` keeps the task's analysed pages for the next simulation."""
    values = Settings()
    values.setmodule(settings)
    values.set("DOWNLOAD_DELAY", 0)
    pages, fetched, saved = web(task["web"]).replies, set(), set()
    with TemporaryDirectory() as out:
        arguments = {name: task[name] for name in ("keywords", "seeds", "allowed_domains")}
        job = read_job({**arguments, "max_pages": budget, "out": out})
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
            crawl.frontier.save()
            yield Simulation(crawl, fetched, saved, measure.on_topic(web(task["web"]), task["labels"]))


def for_each(function: Callable[[Task], T], chosen: list[Task]) -> list[tuple[Task, T]]:
    for name in WEBS:
        web(name)  # before the fork, so that it is loaded once
    with get_context("fork").Pool() as pool:
        return list(zip(chosen, pool.map(function, chosen, 1), strict=True))
