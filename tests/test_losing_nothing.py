import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from tests.web import Reply, relevant, tree, wait_for


def workers_of(process):
    return Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()


def is_gone(pid):
    stat = Path(f"/proc/{pid}/stat")
    return not stat.exists() or stat.read_text().split()[2] == "Z"


def test_kills_at_random_moments_lose_and_repeat_nothing(serve, crawl):
    kills = int(os.environ.get("KILLS", 6))
    rng, site = random.Random(1), serve(tree(40 * kills, delay=0.02))
    for _ in range(kills):
        target, process = len(site.paths) + rng.randint(1, 30), crawl.start(site, max_pages=0)
        if rng.random() < 0.8:
            wait_for(lambda: len(site.paths) >= target)  # noqa: B023
            time.sleep(rng.uniform(0, 0.03))
        else:
            time.sleep(rng.uniform(0.3, 1.2))  # while it starts
        process.kill()
        assert crawl.wait(process).code == -signal.SIGKILL
    assert crawl(site, max_pages=0).saved == sorted(site.pages)
    assert len(site.paths) <= len(site.pages) + 4 * kills


@pytest.mark.parametrize("signals", [[signal.SIGINT] * 2, [signal.SIGINT] * 3, [signal.SIGKILL]])
def test_a_hard_stop_leaves_no_process_and_no_burnt_link(serve, crawl, signals):
    site = serve({"/": relevant("home", ["/slow"]), "/slow": Reply(relevant("slow"), delay=30)})
    process = crawl.start(site)
    wait_for(lambda: "/slow" in site.paths)
    workers = workers_of(process)
    for number in signals:
        process.send_signal(number)
        time.sleep(0.1)
    process.communicate(timeout=20)
    assert workers
    wait_for(lambda: all(map(is_gone, workers)), 10)
    site.pages["/slow"] = relevant("slow")
    assert crawl(site).saved == ["/", "/slow"]


def test_a_full_disk_stops_the_crawl_and_room_resumes_it(serve, crawl):
    site = serve(tree(150))
    full = crawl(site, code=1, preexec=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000,) * 2))
    assert "If the disk is full, make room" in full.log
    assert 0 < len(full.pages) < 150
    assert crawl(site).saved == sorted(site.pages)
    assert len(site.paths) <= 154


def test_a_deleted_or_cut_file_is_rebuilt(serve, crawl):
    site = serve(tree(10))
    path = crawl(site).out / "pages.jsonl"
    whole = path.read_bytes()
    for damage in (path.unlink, lambda: path.write_bytes(whole[:1000])):
        damage()
        assert "already finished" in crawl(site).log
        assert path.read_bytes() == whole


@pytest.mark.parametrize("outage", [lambda request: None, Reply(status=502), Reply(status=503)], ids=["cut", 502, 503])
def test_links_wait_out_an_outage(serve, crawl, outage):
    site = serve(pages := tree(30, delay=0.02))
    process = crawl.start(site, TOPIC_OUTAGE_WAIT=60, RETRY_TIMES=1)
    wait_for(lambda: len(site.paths) > 8)
    site.pages = {"*": outage, "/robots.txt": outage}
    time.sleep(3)
    site.pages = pages
    assert crawl.wait(process).saved == sorted(pages)


def test_links_of_a_host_that_stays_down_are_left_for_a_resume(serve, crawl):
    pages = tree(10)
    site = serve({"/": pages["/"], "*": Reply(status=503)})
    assert "only unreachable hosts remain" in crawl(site).log
    site.pages = pages
    assert crawl(site).saved == sorted(pages)


def test_a_page_that_always_fails_costs_only_itself(serve, crawl):
    pages = tree(20) | {"/1": lambda request: None, "/2": Reply(status=502)}
    site = serve(pages | {"/": relevant("home", [f"/{n}" for n in range(1, 20)])})
    result = crawl(site, TOPIC_OUTAGE_WAIT=60, TOPIC_STRATEGY="breadth_first")
    assert len(result.pages) == 18
    assert (result.reasons["/1"], result.reasons["/2"]) == ("download failed", "HTTP error")


def test_dead_seeds_end_the_crawl_within_a_minute_by_default(serve, crawl):
    silent = serve({"/robots.txt": Reply(delay=100)})
    started = time.monotonic()
    assert "No seed gave a page" in crawl(silent, TOPIC_OUTAGE_WAIT=None, code=1).log
    assert silent.hits[-1].time - started < 48  # the last try takes 12 seconds


def test_a_page_that_kills_the_analysis_costs_only_itself(serve, crawl):
    def fatal(request):
        (worker,) = workers_of(process)
        os.kill(int(worker), signal.SIGSTOP)
        request.answer(Reply(relevant("fatal"), headers={"Connection": "close"}))
        time.sleep(1)
        os.kill(int(worker), signal.SIGKILL)

    site = serve({"/": relevant("home", ["/fatal", "/after"]), "/fatal": fatal, "/after": relevant("after")})
    process = crawl.start(site, TOPIC_STRATEGY="breadth_first", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    result = crawl.wait(process)
    assert (result.saved, result.reasons["/fatal"]) == (["/", "/after"], "could not be analysed")


def test_a_folder_in_use_is_refused(serve, crawl):
    site = serve({"/": Reply(relevant("home"), delay=30)})
    crawl.start(site)
    wait_for(lambda: site.paths)
    assert "another crawl is using" in crawl(site, code=2).log


def test_an_edited_topic_continues_and_says_what_changed(serve, crawl):
    site = serve(tree(10))
    crawl(site, max_pages=4, keywords="telescope,lens")
    result = crawl(site, keywords="telescope,mirror", TOPIC_THRESHOLD=0.4)
    assert "keywords (+mirror -lens); TOPIC_THRESHOLD from None to 0.4" in result.log
    assert len(result.pages) == len(site.paths) == 10


def make_newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (make_newer, "has format 99"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"x")), "is damaged"),
        (lambda path: path.write_text("not a database" * 100), "is damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_untouched(serve, crawl, spoil, message):
    site = serve(tree(10))
    spoil(crawl(site, max_pages=5).out / "crawl.db")
    before = {file: file.read_bytes() for file in crawl.out.iterdir()}
    assert message in crawl(site, code=2).log
    assert {file: file.read_bytes() for file in crawl.out.iterdir()} == before


@pytest.mark.parametrize("stored", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda folder: folder.name)
def test_a_crawl_of_every_released_format_opens_whole_and_continues(serve, crawl, stored):
    """Each is the first 6 requests of this crawl. Never write one again: add one for each new format."""
    crawl.out.mkdir()
    shutil.copy(stored / "crawl.db", crawl.out)
    web = serve({f"http://stored.test{path}": page for path, page in tree(13).items()})
    result = crawl("http://stored.test/", proxy=web)
    assert (result.out / "pages.jsonl").read_bytes().startswith((stored / "pages.jsonl").read_bytes())
    assert (len(result.pages), len(web.paths)) == (13, 7)


FAULTY = """
from topiccrawl.frontier.strategies.base import Strategy
from topiccrawl.relevance.base import Relevance

class Judge(Relevance):
    def score(self, page, inbound):
        return page.txt

class Picky(Relevance):
    def score(self, page, inbound):
        return page.txt if "bad" in page.title else 1.0

class Ranker(Strategy):
    def rank(self, links):
        return [link.txt for link in links]
"""


@pytest.mark.parametrize("faulty", [{"TOPIC_RELEVANCE": "faulty.Judge"}, {"TOPIC_STRATEGY": "faulty.Ranker"}])
def test_a_fault_in_the_users_code_stops_the_crawl_and_costs_no_page(serve, crawl, tmp_path, faulty):
    (tmp_path / "faulty.py").write_text(FAULTY)
    site = serve(tree(40))
    process = crawl.start(site, env={"PYTHONPATH": str(tmp_path)}, **faulty)
    assert ("fails with AttributeError" in process.communicate(timeout=120)[1], process.returncode) == (True, 1)
    assert len(site.paths) < 15
    result = crawl(site)
    assert (len(result.saved), "error in the code" in result.log) == (40, False)


def test_pages_that_always_crash_do_not_block_a_resume(serve, crawl, tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    pages = {f"/{n or ''}": relevant(n, [f"/bad{n}", f"/{n + 1}"]) for n in range(12)}
    site = serve(pages | {f"/bad{n}": relevant(f"bad {n}") for n in range(12)})
    picky = {"TOPIC_RELEVANCE": "faulty.Picky", "TOPIC_STRATEGY": "breadth_first", "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    for budget in (16, 100):
        process = crawl.start(site, max_pages=budget, env={"PYTHONPATH": str(tmp_path)}, **picky)
        assert ("error in the code" in process.communicate(timeout=120)[1], process.returncode) == (True, 0)
    assert "/11" in site.paths


def test_the_first_ctrl_c_is_acknowledged(serve, crawl):
    site = serve({"/": Reply(relevant(0), delay=3)})
    process = crawl.start(site, LOGSTATS_INTERVAL=0.1)
    wait_for(lambda: site.paths)
    process.send_signal(signal.SIGINT)
    result = crawl.wait(process)
    assert (result.log.count("Ctrl-C again stops at once"), result.saved) == (1, ["/"])
