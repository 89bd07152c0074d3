from itertools import pairwise

import pytest

from tests.web import Reply, dull, redirect, relevant, tree

FORBID = "User-agent: *\nDisallow: /"


def test_forbidden_links_are_not_fetched(serve, either):
    robots = "User-agent: topiccrawl\nDisallow: /private\n\nUser-agent: *\nDisallow: /"
    site = serve({"/robots.txt": robots, "/": relevant("home", ["/private/a", "/open"]), "*": dull("any")})
    assert either(site).reasons["/private/a"] == "forbidden by robots.txt"
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/", "/open"]


def test_robots_txt_can_be_turned_off(serve, either):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": relevant("home")})
    assert either(site, ROBOTSTXT_OBEY=False).saved == ["/"]


@pytest.mark.parametrize("status", [401, 403, 404])
def test_a_client_error_allows_everything_whatever_its_body(serve, either, status):
    site = serve({"/robots.txt": Reply(FORBID, status), "/": relevant("home")})
    assert either(site).saved == ["/"]


@pytest.mark.parametrize("failure", [Reply(status=500), None], ids=["500", "no answer"])
def test_a_failure_holds_the_host_back_until_it_ends(serve, either, failure):
    replies = iter([failure, failure, ""])
    site = serve({"/robots.txt": lambda request: next(replies), "/": relevant("home")})
    either(site, TOPIC_OUTAGE_WAIT=60)
    assert [hit.path for hit in site.hits] == ["/robots.txt"] * 3 + ["/"]


def test_the_rules_expire(serve, either):
    replies = iter(["", FORBID, FORBID])
    site = serve({"/robots.txt": lambda request: next(replies), "/": Reply(relevant("home", ["/a"]), delay=2.5)})
    assert (
        either(site, spider="forgetful", SPIDER_MODULES="tests.own_spider").reasons["/a"] == "forbidden by robots.txt"
    )


def test_the_target_of_a_redirect_is_checked(serve, either):
    pages = {"http://a.test/": relevant("home", ["/out"]), "http://a.test/out": redirect("http://b.test/in")}
    web = serve(pages | {"http://b.test/robots.txt": redirect("/rules"), "http://b.test/rules": FORBID})
    assert either("http://a.test/", proxy=web).reasons["/in"] == "forbidden by robots.txt"


def test_crawl_delay_is_a_minimum(serve, either):
    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 0.5", **tree(4)})
    either(site, DOWNLOAD_DELAY_JITTER=0.5)
    assert min(second.time - first.time for first, second in pairwise(site.hits)) >= 0.5


def test_noindex_and_nofollow(serve, either):
    def meta(name, content):
        return relevant(name, [f"/after-{name}"], head=f'<meta name="ROBOTS" content="{content}">')

    def header(name, value):
        return Reply(relevant(name, [f"/after-{name}"]), headers={"X-Robots-Tag": value})

    pages = {"/a": meta("a", "NOINDEX"), "/b": meta("b", "index, nofollow"), "/c": header("c", "none")}
    pages |= {"/d": header("d", "otherbot: noindex, nofollow"), "/e": header("e", "topiccrawl: noindex")}
    site = serve({"/": dull("home", list(pages), extra='<a rel="nofollow" href="/after-rel">x</a>'), **pages})
    result = either(site)
    assert result.saved == ["/b", "/d"]
    assert sorted(path for path in site.paths if "after" in path) == ["/after-a", "/after-d", "/after-e"]
    assert result.reasons["/after-rel"] == "marked nofollow"
