"""The same crawls on crawl.db and on Redis. Other files use the fixture `either` too."""

import pytest

from tests.documents import rss
from tests.web import Reply, dull, forest, redirect, relevant
from topiccrawl.frontier.strategies.choices import STRATEGIES
from topiccrawl.relevance.choices import ALGORITHMS


@pytest.mark.parametrize(("strategy", "relevance"), list(zip(STRATEGIES, [*ALGORITHMS, "learned"], strict=True)))
def test_every_algorithm_fetches_each_page_once(serve, either, strategy, relevance):
    web = serve(forest(3, 8))
    result = either("http://host0.test/", proxy=web, TOPIC_STRATEGY=strategy, TOPIC_RELEVANCE=relevance)
    assert sorted(page["url"] for page in result.pages) == sorted(web.paths) == sorted(web.pages)


def test_each_url_has_its_reason(serve, either):
    links = ["/dull", "/moved", "/missing", "/a.zip", "/private", "/feed", "http://other.test/out"]
    pages = {
        "/": relevant("home", links, extra='<a rel="nofollow" href="/shy">shy</a>'),
        "/dull": dull(1, ["/copy"]),
        "/copy": relevant("home"),
        "/moved": redirect("/target"),
        "/target": relevant(2),
        "/feed": Reply(rss({"/entry": "Telescope"})),
        "/entry": relevant(3),
        "/robots.txt": "User-agent: *\nDisallow: /private",
    }
    assert either(serve(pages), allowed_domains="seeds").reasons == {
        **dict.fromkeys(["/", "/target", "/entry"], "saved"),
        "/dull": "below the threshold",
        "/copy": "duplicate",
        "/moved": "redirect",
        "/missing": "HTTP error",
        "/feed": "feed, sitemap or JSON",
        "/a.zip": "not a link to a page",
        "/private": "forbidden by robots.txt",
        "/out": "outside allowed_domains",
        "/shy": "marked nofollow",
    }


def test_the_cap_for_a_site_holds_across_runs(serve, either):
    web = serve(forest(2, 20))
    for budget in (6, 100):
        either("http://host0.test/", proxy=web, TOPIC_SITE_MAX_PAGES=5, max_pages=budget)
    assert len(web.paths) == 10


def test_an_example_is_read_once_through_its_redirect(serve, either):
    site = serve({"/": relevant("home", ["/a"]), "/a": relevant("a"), "/example": redirect("/a")})
    for _ in range(2):
        result = either(site, topic_file=f'examples = ["{site.url}/example"]\nkeywords = ["telescope"]')
    assert (result.saved, sorted(site.paths)) == (["/", "/a"], ["/", "/a", "/a", "/example"])


def test_seeds_that_gave_nothing_are_tried_again(serve, either):
    site = serve({})
    either(site, code=1)
    site.pages["/"] = relevant("home")
    assert either(site).saved == ["/"]
