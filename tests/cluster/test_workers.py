import random
import signal
import time
from collections import defaultdict

import pytest

from tests.core import read
from tests.documents import png
from tests.redis_server import PASSWORD
from tests.web import Reply, dull, forest, html, prose, redirect, relevant, scrapy, tree, wait_for, with_images
from topiccrawl.cluster import keys
from topiccrawl.cluster.packing import Lesson, pack_lesson, unpack_lesson
from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Outcome

SEED = "http://host0.test/"


def urls(result):
    return sorted(page["url"] for page in result.pages)


def finish(cluster, *workers):
    results = [cluster.wait(worker) for worker in workers]
    assert [result.code for result in results] == [0] * len(workers), [result.log for result in results]
    return results


def both_have_hosts(cluster):
    return len(set(cluster.redis.client.hvals(keys.OWNERS))) == 2


def start_two(cluster, web, **values):
    """The seed answers only when the hosts have been divided."""
    page = web.pages[SEED]
    web.pages[SEED] = lambda request: wait_for(lambda: both_have_hosts(cluster)) and page
    web.pages["http://host0.test/robots.txt"] = Reply(status=404)
    return [cluster.start(SEED, proxy=web, USER_AGENT=name, **values) for name in ("one", "two")]


def test_workers_come_and_go_and_each_host_keeps_its_pace(serve, cluster):
    web, values = serve(forest(10, 30)), {"DOWNLOAD_DELAY": 0.4}
    first = cluster.start(SEED, proxy=web, USER_AGENT="first", **values)
    wait_for(lambda: len(web.paths) > 5)
    second = cluster.start(SEED, proxy=web, USER_AGENT="second", **values)
    wait_for(lambda: sum(hit.headers["User-Agent"] == "second" for hit in web.hits) > 15)
    first.send_signal(signal.SIGINT)
    assert "Fetched 300, saved 300." in finish(cluster, first, second)[1].log
    assert urls(cluster.gather()) == sorted(web.paths) == sorted(web.pages)
    times = defaultdict(list)
    for hit in web.hits:
        times[hit.path.split("/")[2]].append(hit.time)
    assert min(later - earlier for own in times.values() for earlier, later in zip(own, own[3:], strict=False)) > 0.8
    assert not (cluster.folder / "scratch").exists()


def test_a_host_keeps_its_pace_when_every_worker_fetches_images_from_it(serve, cluster, tmp_path):
    hosts = [f"http://host{n}.test/" for n in range(1, 9)]
    pages = {url: with_images(relevant(url), f"http://cdn.test/{n}.png") for n, url in enumerate(hosts)}
    pages |= {f"http://cdn.test/page{n}": dull(n) for n in range(3)}
    web = serve(pages | {SEED: dull("home", list(pages)), "*": Reply(png())})
    finish(cluster, *start_two(cluster, web, IMAGES_STORE=tmp_path / "images", DOWNLOAD_DELAY=0.5))
    hits = [hit for hit in web.hits if "cdn.test" in hit.path]
    assert {hit.headers["User-Agent"] for hit in hits if hit.path.endswith(".png")} == {"one", "two"}
    assert len(hits) == 8 + 3 + 2
    assert min(later.time - earlier.time for earlier, later in zip(hits, hits[4:], strict=False)) > 1.4


def test_the_budget_is_exact_and_only_grows(serve, cluster):
    web = serve(forest(10, 30, delay=0.05))
    finish(cluster, *start_two(cluster, web, max_pages=77))
    assert len(web.paths) == 77
    assert {hit.headers["User-Agent"] for hit in web.hits} == {"one", "two"}
    web.pages[SEED] = None
    cluster(SEED, proxy=web, max_pages=5)
    assert len(cluster(SEED, proxy=web, max_pages=100).pages) == len(web.paths) == 100


def test_an_idle_worker_waits_for_links_redirects_and_copies_from_the_others(serve, cluster):
    pages = {f"http://host{n}.test/": Reply(relevant(n, [f"http://host{n + 1}.test/to"]), delay=0.3) for n in range(8)}
    pages |= {f"http://host{n}.test/to": redirect(f"http://host{n}.test/") for n in range(1, 8)}
    pages["http://host8.test/to"] = dull("end", [f"http://copy{n}.test/" for n in range(8)])
    web = serve(pages | {"*": relevant(0)})
    assert all("Fetched 24, saved 8." in result.log for result in finish(cluster, *start_two(cluster, web)))
    assert urls(cluster.gather()) == [f"http://host{n}.test/" for n in range(8)]


def test_a_page_that_sends_the_crawler_to_another_workers_host_and_back_is_saved(serve, cluster):
    def gated(n):
        away = redirect(f"http://gate{n}.test/", **{"Set-Cookie": f"seen{n}=1"})
        return lambda request: relevant(n) if f"seen{n}" in request.headers.get("Cookie", "") else away

    pages = {f"{SEED}{n}": gated(n) for n in range(8)}
    web = serve({SEED: dull("home", list(pages)), **pages})
    web.pages |= {f"http://gate{n}.test/": redirect(f"{SEED}{n}") for n in range(8)}
    finish(cluster, *start_two(cluster, web))
    assert urls(cluster.gather()) == list(pages)


def test_a_host_that_was_down_is_tried_while_another_worker_has_work(serve, cluster):
    links = [f"http://down{n}.test/" for n in range(6)]
    chain = {f"{SEED}{n}": Reply(relevant(n, [f"/{n + 1}"] * (n < 11)), delay=1) for n in range(12)}
    web = serve({SEED: relevant("home", [*links, "/0"]), **chain})
    for url in links:
        web.pages[url] = relevant(url)
        web.pages[f"{url}robots.txt"] = lambda request: Reply(status=404 if f"{SEED}4" in web.paths else 500)
    finish(cluster, *start_two(cluster, web))
    assert set(links) < set(urls(cluster.gather()))


def test_workers_killed_at_random_lose_no_page_and_save_none_twice(serve, cluster):
    web, rng = serve(forest(12, 25, delay=0.2)), random.Random(1)
    workers = [cluster.start(SEED, proxy=web, CONCURRENT_REQUESTS=4) for _ in range(2)]
    for _ in range(3):
        wait_for(lambda goal=len(web.paths) + rng.randrange(5, 50): len(web.paths) > goal)  # noqa: B008
        workers.pop(rng.randrange(2)).kill()
        workers.append(cluster.start(SEED, proxy=web, CONCURRENT_REQUESTS=4))
    finish(cluster, *workers)
    assert urls(cluster.gather()) == sorted(web.pages)
    assert len(web.paths) <= len(web.pages) + 3 * 12


def test_a_worker_that_was_taken_for_dead_changes_nothing(serve, cluster):
    web = serve(forest(8, 13, delay=0.2))
    frozen, other = start_two(cluster, web, CONCURRENT_REQUESTS=4)
    wait_for(lambda: len(web.paths) > 30)
    frozen.send_signal(signal.SIGSTOP)
    finish(cluster, other)
    frozen.send_signal(signal.SIGCONT)
    result = cluster.wait(frozen)
    assert (result.code, "its hosts have passed to the others" in result.log) == (1, True)
    assert urls(cluster.gather()) == sorted(set(web.paths))
    assert len(cluster.gather().pages) == 8 * 13


def test_a_restart_of_redis_loses_nothing(serve, cluster):
    web = serve(forest(8, 13, delay=0.2))
    workers = start_two(cluster, web, CONCURRENT_REQUESTS=4)
    wait_for(lambda: len(web.paths) > 30)
    cluster.redis.kill()
    time.sleep(11)  # longer than a worker may be silent
    cluster.redis.start()
    finish(cluster, *workers)
    assert urls(cluster.gather()) == sorted(web.paths)
    assert len(web.paths) == 8 * 13


def test_a_gathered_crawl_is_an_ordinary_one(serve, cluster, crawl):
    site = serve(tree(30))
    cluster(site, max_pages=10)
    result = cluster(site, max_pages=20)
    assert "Telescope" in scrapy("search", result.out, "telescope")
    assert "Saved." in scrapy("explain", result.out, result.pages[5]["url"])
    assert (result.out / "report.html").exists()
    assert crawl(site).saved == sorted(site.paths) == sorted(site.pages)
    assert "has been crawled on" in cluster.gather(code=2).log
    cluster.out = cluster.folder / "again"
    assert len(cluster.gather("--delete").pages) == 20
    assert cluster.redis.client.dbsize() == 0
    assert "holds no crawl" in cluster.gather(code=2).log


def test_a_worker_learns_from_the_pages_of_the_others(serve, cluster):
    """The second worker gets to its only host after the first has learned that "lens" leads to relevant pages."""

    def hub(count):
        return dull("hub", {f"/{word}-{n}": f"{word} {n}" for n in range(count) for word in ("spoon", "lens")})

    def answer(request):
        return Reply((relevant if "lens" in request.path else dull)(request.path), delay=0.1)

    web = serve({SEED: hub(25), "*": answer})
    workers = start_two(cluster, web, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    wait_for(lambda: len(web.paths) > 2)
    owners = cluster.redis.client.hgetall(keys.OWNERS)
    owner = {host: owners[b"%d" % keys.partition(host)] for host in (f"http://host{n}.test" for n in range(30))}
    far = next(host for host in owner if owner[host] != owner[SEED[:-1]])
    web.pages |= {f"{SEED}lens-24": relevant("last", [f"{far}/"]), f"{far}/": hub(10)}
    finish(cluster, *workers)
    assert ["lens" in path for path in web.paths if path.startswith(far)][1:6] == [True] * 5


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (f"redis://:wrong-{PASSWORD}@127.0.0.1:PORT", "the password is wrong or missing"),
        ("redis://127.0.0.1:PORT", "the password is wrong or missing"),
        (f"{PASSWORD}@127.0.0.1:PORT", "is not like redis://"),
        (f"redis://:{PASSWORD}/x@127.0.0.1:PORT", "write / as %2F"),
        (f"redis://:{PASSWORD}@127.0.0.1:PORT/99", "DB index"),
        (f"redis://127.0.0.1:PORT?password=x@{PASSWORD}", "the password is wrong or missing"),
        (f"unix:///no/such/socket?password={PASSWORD}", "No such file"),
    ],
)
def test_a_wrong_url_gets_a_clear_error_without_the_password(serve, cluster, url, cause):
    log = cluster(serve({}), TOPIC_REDIS_URL=url.replace("PORT", str(cluster.redis.port)), code=2).log
    assert (cause in log, PASSWORD in log) == (True, False)


def test_a_worker_with_another_topic_is_refused(serve, cluster):
    site = serve(tree(3))
    result = cluster(site, LOG_LEVEL="DEBUG")
    assert PASSWORD not in result.log
    assert "keywords (+nebula -telescope)" in cluster(site, keywords="nebula", code=2).log
    assert "TOPIC_THRESHOLD from None to 0.9" in cluster(site, TOPIC_THRESHOLD=0.9, code=2).log


def test_a_lesson_arrives_as_it_was_sent():
    page = read(html("望远镜 Telescope", prose(1, "telescope"), ["/a", "/b"]))
    link = Link(-5, "http://a.test/", "http://a.test", 7, 1, request=b'{"a": 1}', anchor="链接")
    outcome, (revealed,), score = unpack_lesson(pack_lesson(Lesson(Outcome(link, page, 0.5, True), [link], 0.9)))
    assert (repr(outcome), repr(revealed), score) == (repr(Outcome(link, page, 0.5, True)), repr(link), 0.9)
