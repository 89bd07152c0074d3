"""Two workers against one machine, on a generated web of many hosts and a real Redis."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from time import sleep

import psutil
from generated import KEYWORDS, Web, is_relevant, url
from tables import print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # the tests have the servers
from tests.redis_server import Cluster, RedisServer
from tests.web import Crawler, Site, forest, wait_for

HOSTS, RUNS = 200, 2
KILLS = 8


@contextmanager
def cluster() -> Iterator[Cluster]:
    with TemporaryDirectory() as folder:
        redis = RedisServer(Path(folder, "redis"))
        try:
            with closing(Cluster(Path(folder), redis)) as workers:
                yield workers
        finally:
            redis.kill()


def crawl(crawler: Crawler, count: int, web: Web, seeds: int, **values: object) -> None:
    values |= {"keywords": ",".join(KEYWORDS), "env": {"http_proxy": web.proxy}}
    for worker in [crawler.start(*map(url, range(seeds)), **values) for _ in range(count)]:
        result = crawler.wait(worker)
        assert not result.code, result.log


def harvest(count: int, **web_kind: object) -> float:
    """With no Redis for a count of 1."""
    web = Web(HOSTS, latency=0.05, **web_kind)
    with cluster() as workers:
        crawl(workers if count > 1 else Crawler(workers.folder), count, web, 20, max_pages=1000, DOWNLOAD_DELAY=0.1)
    return mean(is_relevant(host, number, web.fertile) for host, number in web.pages)


def speed(count: int) -> float:
    """Each worker has 8 requests in flight, which take 0.4 s. The first and the last tenth are not timed."""
    web, pages = Web(HOSTS, latency=0.4), 500 * count
    with cluster() as workers:
        crawl(workers, count, web, HOSTS, max_pages=pages, CONCURRENT_REQUESTS=8, ROBOTSTXT_OBEY=False)
    return 0.8 * pages / (web.answered[-pages // 10] - web.answered[pages // 10])


def kills() -> Iterator[list[object]]:
    web, random = Site(forest(40, 40, delay=0.1)), Random(1)
    with cluster() as workers:
        values = {"proxy": web, "max_pages": 0, "CONCURRENT_REQUESTS": 6}
        running = [workers.start("http://host0.test/", **values) for _ in range(2)]
        for _ in range(KILLS):
            goal = len(web.paths) + random.randrange(20, 200)
            wait_for(lambda goal=goal: len(web.paths) > goal)
            sleep(random.random() / 10)
            running.pop(random.randrange(2)).kill()
            running.append(workers.start("http://host0.test/", **values))
        for worker in running:
            workers.wait(worker)
        saved = [page["url"] for page in workers.gather().pages]
    yield [f"Of {len(web.pages):,} pages, with {KILLS} workers killed: lost", len(web.pages.keys() - set(saved))]
    yield ["Saved twice", len(saved) - len(set(saved))]
    yield ["Fetched twice", len(web.paths) - len(set(web.paths))]


def costs(pages: int = 3000) -> Iterator[list[object]]:
    web = Web(HOSTS)
    with cluster() as workers:
        before = sum(psutil.Process().cpu_times()[2:4])
        crawl(workers, 2, web, HOSTS, max_pages=pages)
        cpu, redis = sum(psutil.Process().cpu_times()[2:4]) - before, workers.redis.client
        yield ["Workers' CPU ms a page, start-up included", f"{1000 * cpu / pages:.1f}"]
        yield [
            "Redis's CPU ms a page",
            f"{1000 * sum(psutil.Process(workers.redis.process.pid).cpu_times()[:2]) / pages:.2f}",
        ]
        size = {key.decode(): redis.memory_usage(key, samples=0) for key in redis.scan_iter()}
        links = [key for key in size if ":links:" in key]
        yield ["Redis bytes a link", sum(map(size.get, links)) // sum(map(redis.hlen, links))]
        yield ["Redis bytes a page", sum(size[f"topiccrawl:{name}"] for name in ("records", "log", "copies")) // pages]
        yield ["KB sent to Redis for a page", round(redis.info()["total_net_input_bytes"] / pages / 1024)]


def main() -> None:
    kinds = {"Harvest: every host has the topic": {}, "Harvest: one host in 20 has it": {"fertile": 20}}
    rows = [[name, *(mean(harvest(n, **kind) for _ in range(RUNS)) for n in (1, 2))] for name, kind in kinds.items()]
    rows.append(["Pages a second, held by latency", speed(1), speed(2)])
    print_table(["", "One", "Two", "Ratio"], ([*row, row[2] / row[1]] for row in rows))
    print_table(["", "Measured"], (row for part in (kills, costs) for row in part()))


if __name__ == "__main__":
    main()
