import time
from email.utils import formatdate
from itertools import count, pairwise

import pytest

from tests.web import Reply, relevant, tree


@pytest.mark.parametrize(
    ("status", "after"), [(429, lambda: "2"), (503, lambda: formatdate(time.time() + 3, usegmt=True))]
)
def test_retry_after_holds_one_host_while_the_others_go_on(serve, crawl, status, after):
    tries = count()
    busy = serve(
        {"/": lambda request: relevant("busy") if next(tries) else Reply("", status, {"Retry-After": after()})}
    )
    other = serve(tree(4), "127.0.0.2")
    result = crawl(busy, other, TOPIC_OUTAGE_WAIT=60)
    assert len(result.pages) == 5
    assert busy.hits[2].time - busy.hits[1].time >= 2
    assert other.hits[1].time < busy.hits[2].time


def test_a_long_retry_after_ends_the_run_and_holds_for_the_next(serve, crawl):
    site = serve({"/": relevant("home", ["/a"]), "/a": Reply(status=429, headers={"Retry-After": "86400"})})
    assert "only unreachable hosts remain" in crawl(site).log
    assert "it asked the crawler to wait" in crawl(site, code=1).log
    assert site.paths == ["/", "/a"]


def test_a_host_that_said_429_gets_fewer_requests_for_a_while(serve, crawl):
    numbers, pages = count(), tree(8)
    site = serve({"*": lambda request: Reply(status=429) if next(numbers) == 1 else pages[request.path]})
    assert len(crawl(site, TOPIC_OUTAGE_WAIT=60).pages) == 8
    assert min(second.time - first.time for first, second in pairwise(site.hits[-4:])) > 0.1


def test_a_host_that_slows_down_gets_fewer_requests(serve, crawl):
    site = serve(
        {
            "/": relevant("home", [f"/{n}" for n in range(7)]),
            "*": lambda request: Reply(relevant(request.path), delay=1),
        }
    )
    crawl(site)
    assert site.hits[-1].time - site.hits[-2].time > 1.4
