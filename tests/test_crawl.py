"""The whole path, from a command to pages.jsonl."""

import csv
import json
from datetime import datetime

from tests.web import Reply, dull, html, prose, redirect, relevant, scrapy


def test_saves_the_relevant_pages_with_every_field(serve, crawl):
    text = "树莓派是一种单板计算机，很多人用树莓派学习编程。\n给树莓派装好系统以后，就可以连接传感器了。"
    site = serve(
        {"/": dull("home", {"/pi": "树莓派入门", "/soup": "做汤"}), "/pi": html("树莓派入门", text), "/soup": dull(1)}
    )
    result = crawl(site, keywords="树莓派，单板计算机、Raspberry Pi")
    (page,) = result.pages
    assert 0 < page.pop("score") <= 1
    assert datetime.fromisoformat(page.pop("fetched_at")).tzinfo
    assert text.split() == page.pop("text").split()[-2:]
    assert page == {
        "url": f"{site.url}/pi",
        "title": "树莓派入门",
        "keywords": ["树莓派", "单板计算机"],
        "language": "zh",
        "published": None,
        "depth": 1,
        "parent_url": f"{site.url}/",
        "anchor_text": "树莓派入门",
        "version": 1,
    }
    assert "树莓派" in (result.out / "pages.jsonl").read_text(encoding="utf-8")
    assert result.log.startswith("Keywords: 树莓派 | 单板计算机 | Raspberry Pi\n")
    assert "Fetched 3, saved 1. Stopped because no link is left" in result.log
    assert str(result.out / "pages.jsonl") in result.log


def test_requests_are_honest_and_name_their_parent(serve, crawl):
    site = serve({"/": relevant("home", ["/a"]), "/a": relevant("a")})
    crawl(site)
    assert site.hits[0].path == "/robots.txt"
    assert site.hits[-1].headers["User-Agent"].startswith("topiccrawl/")
    assert site.hits[-1].headers["Referer"] == f"{site.url}/"


def test_concurrent_requests_may_have_no_limit(serve, crawl):
    site = serve({"/": relevant("home", ["/a"]), "/a": relevant("a")})
    assert crawl(site, CONCURRENT_REQUESTS=0).saved == ["/", "/a"]


def test_each_url_is_fetched_once(serve, crawl):
    links = ["/a?x=1&y=2", "/a?y=2&x=1#top", "/b/../a?x=1&y=2", "/%61?x=1&y=2", "/old", "/new", "/"]
    site = serve({"/": relevant("home", links), "/old": redirect("/new"), "*": relevant("any", links)})
    crawl(site)
    assert sorted(site.paths) == ["/", "/a?x=1&y=2", "/new", "/old"]


def test_exact_duplicates_are_saved_once(serve, crawl):
    site = serve({"/": dull("home", ["/a", "/b"]), "/a": relevant("same"), "/b": relevant("same")})
    result = crawl(site, CONCURRENT_REQUESTS=1)
    assert result.saved == ["/a"]
    assert result.query("SELECT detail FROM fetches WHERE verdict = 'duplicate'") == [(f"{site.url}/a",)]


def test_require_and_exclude(serve, crawl):
    def page(name, words):
        return html("Telescope", f"{prose(name, 'telescope')} {words}")

    pages = {"/both": page(1, "mirror lenses"), "/one": page(2, "mirror"), "/ad": page(3, "mirror lens for sale")}
    site = serve({"/": dull("home", list(pages)), **pages})
    result = crawl(site, topic_file='keywords = ["telescope"]\nrequire = ["mirror", "lens"]\nexclude = ["for sale"]')
    assert result.saved == ["/both"]
    assert (result.reasons["/one"], result.reasons["/ad"]) == ("lacks a required word", "has an excluded word")


def test_threshold_zero_saves_every_page_and_html_can_be_kept(serve, crawl):
    site = serve({"/": dull("home", ["/a"]), "/a": dull("a")})
    result = crawl(site, TOPIC_THRESHOLD=0, TOPIC_KEEP_HTML=1)
    assert [page["html"] for page in result.pages] == [site.pages["/"], site.pages["/a"]]


def test_threshold_zero_saves_lists_but_not_what_asks_to_be_left_out(serve, crawl):
    def listing(title, head=""):
        entries = "".join(f'<li><a href="/{name}">All about {name}</a></li>' for name in ("bare", "shy", "lost"))
        return f"<html><head><title>{title}</title>{head}</head><body><ul>{entries}</ul></body></html>"

    pages = {"/": listing("Home"), "/bare": "<title>Bare</title>", "/lost": html("404 Not Found", "Page not found.")}
    site = serve(pages | {"/shy": listing("Shy", '<meta name="robots" content="noindex">')})
    assert crawl(site, TOPIC_THRESHOLD=0).saved == ["/", "/bare"]
    result = crawl(site, TOPIC_THRESHOLD=0, refresh=1)
    assert result.saved == ["/", "/bare"]
    scrapy("rescore", result.out, "-a", "keywords=home,bare", TOPIC_THRESHOLD=0.001)
    assert result.saved == []
    scrapy("rescore", result.out, TOPIC_THRESHOLD=0)
    assert result.saved == ["/", "/bare"]


def test_feed_exports_hold_just_the_relevant_pages(serve, crawl, tmp_path):
    site = serve({"/": dull("home", ["/a"]), "/a": relevant("a")})
    (tmp_path / "feed.jsonl").write_text("an earlier export\n")
    result = crawl(site, extra=["-O", tmp_path / "feed.jsonl", "-O", tmp_path / "feed.csv"])
    assert [json.loads(line) for line in (tmp_path / "feed.jsonl").read_bytes().splitlines()] == result.pages
    with (tmp_path / "feed.csv").open(encoding="utf-8-sig") as file:
        assert [list(row) for row in csv.DictReader(file)] == [list(result.pages[0])]


def test_a_crawl_that_saves_nothing_says_what_to_try(serve, crawl):
    site = serve({"/": dull("home", ["http://elsewhere.test/"])})
    result = crawl(site, allowed_domains="seeds")
    assert result.pages == []
    assert "Nothing was saved" in result.log
    assert "Check their spelling and language" in result.log
    assert "outside allowed_domains: add the domains" in result.log


def test_dead_seeds_end_the_crawl_with_their_causes(serve, crawl):
    gone = serve({})
    gone.stop()
    missing, forbidden = serve({}), serve({"/robots.txt": "User-agent: *\nDisallow: /"})
    result = crawl(gone, missing, forbidden, code=1)
    assert f"{gone.url}/: the connection was refused" in result.log
    assert f"{missing.url}/: HTTP error: HTTP 404" in result.log
    assert f"{forbidden.url}/: forbidden by robots.txt" in result.log


def test_what_is_not_a_page_is_recorded_and_not_saved(serve, crawl):
    image = Reply(b"\x89PNG\r\n\x1a\n\0\0\0telescope telescope", headers={"Content-Type": "image/png"})
    result = crawl(serve({"/": dull("home", ["/photo"]), "/photo": image}))
    assert result.reasons["/photo"] == "not a web page"


def test_progress_is_shown(serve, crawl):
    site = serve({"/": relevant("home", ["/slow"]), "/slow": Reply(dull(1), delay=0.5)})
    assert "Fetched 1 of 1,000, saved 1, " in crawl(site, LOGSTATS_INTERVAL=0.1).log


def test_a_server_cannot_command_the_terminal_through_the_log(serve, crawl):
    site = serve({"/": relevant(0, ["/a"]), "/a": Reply("x", headers={"Content-Encoding": "\x1b[31mred"})})
    log = crawl(site).log
    assert ("[31mred" in log, "\x1b" in log) == (True, False)
