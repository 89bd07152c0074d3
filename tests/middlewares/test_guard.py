"""Against servers that the test starts on loopback, and no others."""

from tests.web import dull, redirect, relevant

NAMES = {"spider": "own_names", "SPIDER_MODULES": "tests.own_spider"}


def test_no_link_or_redirect_reaches_another_local_server(serve, crawl):
    inner = serve({"*": relevant("secret")})
    spellings = [
        f"http://{name}:{inner.server_port}/{name}" for name in ("127.0.0.1", "localhost", "0x7f.1", "2130706433")
    ]
    site = serve({"/": dull("home", [*spellings, "/out"]), "/out": redirect(f"{inner.url}/redirected")})
    robots = serve({"/robots.txt": redirect(f"{inner.url}/rules"), "/": dull("robots")})
    result = crawl(site, robots)
    assert not inner.hits
    assert "5 private address" in result.log


def test_a_setting_allows_an_address(serve, crawl):
    inner = serve({"/": relevant("inner")})
    assert (
        crawl(serve({"/": dull("home", [inner.url])}), TOPIC_ALLOWED_ADDRESSES="127.0.0.0/8").pages[0]["url"]
        == f"{inner.url}/"
    )


def test_a_proxy_gets_names_but_no_private_literal(serve, crawl):
    inner = serve({})
    web = serve({"http://a.test/": dull("home", ["http://b.test/", inner.url]), "*": dull("any")})
    crawl("http://a.test/", proxy=web)
    assert {hit.path.split("/")[2] for hit in web.hits} == {"a.test", "b.test"}


def test_a_private_seed_opens_its_own_site_only(serve, crawl):
    site = serve({"*": dull("any")})
    port = site.server_port
    site.pages["/"] = dull("home", [f"http://wiki.corp.test:{port}/wiki", f"http://other.test:{port}/other"])
    crawl(f"http://www.corp.test:{port}/", **NAMES)
    assert site.paths == ["/", "/wiki"]


def test_a_name_that_changes_its_answer_is_not_connected_to(serve, crawl):
    inner = serve({"*": relevant("secret")}, "127.0.0.2")
    site = serve({"/": dull("home", [f"http://rebinding.test:{inner.server_port}/"])})
    crawl(site, DNSCACHE_ENABLED=False, TOPIC_ALLOWED_ADDRESSES="127.0.0.1", **NAMES)
    assert not inner.hits
