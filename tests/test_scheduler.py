from itertools import pairwise

import pytest

from tests.web import Reply, dull, relevant, wait_for

TREE = {"/": ["/a", "/b"], "/a": ["/a1", "/a2"], "/b": ["/b1"], "/a1": [], "/a2": [], "/b1": []}


@pytest.mark.parametrize(
    ("strategy", "order"),
    [
        ("breadth_first", ["/", "/a", "/b", "/a1", "/a2", "/b1"]),
        ("depth_first", ["/", "/a", "/a1", "/a2", "/b", "/b1"]),
    ],
)
def test_blind_strategies_keep_their_order(serve, crawl, strategy, order):
    site = serve({path: dull(path, links) for path, links in TREE.items()})
    crawl(site, TOPIC_STRATEGY=strategy, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert site.paths == order


def test_best_first_uses_anchor_context_url_and_parent(serve, crawl):
    links = {"/plain": "more", "/telescope": "more", "/anchor": "telescope"}
    context = '<p>About my telescope: <a href="/context">more</a></p>'
    site = serve({"/": dull("home", links, extra=context), "/anchor": relevant(1, ["/child"]), "*": dull("any")})
    crawl(site, TOPIC_STRATEGY="best_first", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert site.paths[:3] == ["/", "/anchor", "/child"]
    assert site.paths[-1] == "/plain"


def test_pagerank_prefers_the_most_linked_page(serve, crawl):
    site = serve({"/": dull("home", ["/a", "/b", "/c", "/hub"]), "/a": dull("a", ["/hub"]), "*": dull("any")})
    crawl(site, TOPIC_STRATEGY="pagerank", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert site.paths == ["/", "/a", "/hub", "/b", "/c"]


def test_priority_holds_across_hosts(serve, crawl):
    poor = {f"http://poor.test/{n}": "more" for n in range(5)}
    rich = {f"http://rich.test/{n}": "telescope" for n in range(5)}
    web = serve({"http://seed.test/": dull("home", poor | rich), "*": lambda request: relevant(request.path)})
    crawl("http://seed.test/", proxy=web, max_pages=6, CONCURRENT_REQUESTS=1)
    assert sorted(web.paths[1:]) == sorted(rich)


def test_a_stalled_host_does_not_hold_up_the_others(serve, crawl):
    stalled = {f"http://stalled.test/{n}": "telescope" for n in range(20)}
    quick = {f"http://quick.test/{n}": "more" for n in range(20)}

    def answer(request):
        if "stalled" in request.path:
            wait_for(lambda: quick.keys() <= set(web.paths))
        return dull(request.path)

    web = serve({"http://seed.test/": dull("home", stalled | quick), "*": answer})
    crawl("http://seed.test/", proxy=web, CONCURRENT_REQUESTS=8)
    assert sorted(web.paths[1:]) == sorted(stalled | quick)
    assert set(web.paths[-19:]) <= stalled.keys()


def test_by_default_each_host_gets_one_request_a_second(serve, crawl):
    site = serve({"/": relevant("home", ["/a", "/b"]), "*": dull("any")})
    crawl(site, DOWNLOAD_DELAY=None)
    assert len(site.hits) == 4
    assert min(second.time - first.time for first, second in pairwise(site.hits)) > 0.8


def test_a_server_error_is_retried(serve, crawl):
    replies = iter([Reply(status=500), relevant("flaky")])
    site = serve(
        {"/": dull("home", ["/flaky", "/broken"]), "/flaky": lambda _: next(replies), "/broken": Reply(status=500)}
    )
    result = crawl(site)
    assert result.saved == ["/flaky"]
    assert (site.paths.count("/broken"), result.reasons["/broken"]) == (3, "HTTP error")


def test_a_spiders_own_requests_keep_their_callback_and_meta(serve, crawl):
    site = serve({"/": relevant("home", ["/api"]), "*": lambda request: request.body or b"fetched"})
    values = {"spider": "own", "SPIDER_MODULES": "tests.own_spider", "extra": ["-o", crawl.folder / "own.jsonl"]}
    crawl(site, **values)
    lines = (crawl.folder / "own.jsonl").read_text().splitlines()
    assert sorted(line for line in lines if "reply" in line) == [
        '{"reply": "fetched", "note": "plain", "depth": 1}',
        '{"reply": "fetched", "note": [1, 2], "depth": 1}',
        '{"reply": "q=1", "note": "posted", "depth": 1}',
    ]


def test_a_spiders_own_requests_survive_a_restart_if_json_holds_them(serve, crawl):
    site = serve({"/": relevant("home"), "*": lambda request: request.body or b"fetched"})
    values = {"spider": "own", "SPIDER_MODULES": "tests.own_spider", "extra": ["-o", crawl.folder / "own.jsonl"]}
    crawl(site, max_pages=1, **values)
    result = crawl(site, **values)
    assert (crawl.folder / "own.jsonl").read_text().count("reply") == 2
    assert result.reasons["/tuple"] == "request could not be kept across a restart"
