import json
import signal
from hashlib import md5

import pytest

from tests.documents import rss
from tests.web import Reply, anchors, dull, html, prose, redirect, relevant, scrapy, tree, wait_for

ONLY_WHAT_PAYS = {"refresh": 1, "TOPIC_REFRESH_SHARE": 0}


def board(count, newest_first=True, size=5):
    """Postings behind a list with a link to its first, previous and next page, and the latest ones beside each."""
    numbers = sorted(range(count), reverse=newest_first)
    pages = {f"/job/{n}": relevant(n) for n in numbers}
    latest = f"<aside>{anchors({f'/job/{count - 1}': 'The latest telescope job'})}</aside>"
    for number, start in enumerate(range(0, count, size), 1):
        jobs = anchors({f"/job/{n}": f"Telescope job {prose(n, sentences=1)}" for n in numbers[start : start + size]})
        pager = {"/jobs?page=1": "Page 1"} | ({f"/jobs?page={number - 1}": "Previous page"} if start else {})
        pager |= {f"/jobs?page={number + 1}": "Next page"} if start + size < count else {}
        pages[f"/jobs?page={number}"] = (
            f"<title>Jobs</title><h1>Jobs</h1><ul>{jobs}</ul><nav>{anchors(pager)}</nav>{latest}"
        )
    return pages | {"/jobs": pages["/jobs?page=1"], "/": dull("home", ["/jobs"])}


def with_etag(body):
    def answer(request):
        etag = f'"{md5(body.encode()).hexdigest()}"'
        is_known = request.headers["If-None-Match"] == etag
        return Reply(status=304) if is_known else Reply(body, headers={"ETag": etag})

    return answer


def test_a_list_is_read_as_far_as_it_has_new_postings(serve, crawl):
    site = serve(board(100))
    crawl(f"{site.url}/jobs")
    site.pages, before = board(117), len(site.paths)
    result = crawl(f"{site.url}/jobs", **ONLY_WHAT_PAYS)
    assert result.saved == sorted(f"/job/{n}" for n in range(117))
    assert "New: 17. Changed: 0. Gone: 0." in result.log
    assert len(site.paths) - before <= 17 + 7


@pytest.mark.parametrize("newest_first", [True, False])
def test_a_small_budget_goes_first_where_new_pages_come_from(serve, crawl, newest_first):
    site = serve(board(100, newest_first))
    crawl(site, max_pages=125)
    site.pages, before = board(107, newest_first), len(site.paths)
    assert len(crawl(site, refresh=1, max_pages=22).pages) == 107
    assert len(site.paths) - before == 22


def test_changed_pages_get_a_version_and_gone_ones_keep_their_line(serve, crawl):
    def page(name, more="", advert=""):
        text = f"{prose(name, 'telescope')}\n{more}"
        return html(f"Telescope {name}", text).replace("</article>", f'<div class="ad">{advert}</div></article>')

    pages = {f"/{name}": page(name, "Server time: 10:00", "Buy shoes.") for name in ("edit", "clock", "gone", "soft")}
    site = serve({"/": dull("home", [*pages, "/grows"]), "/grows": dull("grows"), **pages})
    first = (crawl(site).out / "pages.jsonl").read_bytes()
    site.pages |= {
        "/edit": page("edit", "The price is now 300 dollars, with a quasar filter."),
        "/clock": page("clock", "Server time: 11:30", "Fly to Rome, and save."),
        "/gone": Reply(status=410),
        "/soft": with_etag(html("Sorry", "This listing is no longer available.")),
        "/grows": relevant("grows"),
    }
    result = crawl(site, refresh=1)
    assert (result.out / "pages.jsonl").read_bytes().startswith(first)
    assert sorted((page["url"][-5:], page["version"]) for page in result.pages[4:]) == [("/edit", 2), ("grows", 2)]
    assert [result.reasons[path] for path in ("/clock", "/gone", "/soft")] == ["unchanged", "gone", "gone"]
    assert "New: 1. Changed: 1. Gone: 2." in result.log
    assert (len(crawl(site, refresh=1).pages), result.reasons["/soft"]) == (6, "gone")

    found = scrapy("search", result.out, "telescope edit")
    assert found.count(f"{site.url}/edit") == 1
    assert f"{site.url}/edit" in scrapy("search", result.out, "quasar")
    assert scrapy("search", result.out, "telescope").count("(gone)") == 2
    assert "Saved earlier. Its last request: gone" in scrapy("explain", result.out, f"{site.url}/gone")
    assert "5 saved. 0 came, and 0 went" in scrapy("rescore", result.out)


def test_validators_spare_the_body_and_do_not_follow_a_redirect(serve, crawl):
    stamp = "Mon, 01 Jan 2024 00:00:00 GMT"

    def dated(name):
        reply = Reply(relevant(name), headers={"Last-Modified": stamp})
        return lambda request: Reply(status=304) if request.headers["If-Modified-Since"] == stamp else reply

    site = serve({"/": with_etag(relevant("home", ["/a", "/b"])), "/a": dated("a"), "/b": dated("b"), "/c": dated("c")})
    crawl(site)
    site.pages["/b"] = redirect("/c")
    assert crawl(site, refresh=1).saved == ["/", "/a", "/b", "/c"]
    result = crawl(site, refresh=1)
    assert result.query("SELECT status, verdict FROM fetches WHERE round = 2") == [(304, "unchanged")] * 3


def test_pages_that_change_are_checked_before_those_that_do_not(serve, crawl):
    site = serve(tree(30))
    crawl(site)
    for day in range(3):
        site.pages["/20"] = html("Telescope 20", prose(f"day {day}", "telescope"))
        site.hits.clear()
        result = crawl(site, refresh=1, max_pages=100 if day < 2 else 11)
    assert [page["version"] for page in result.pages if page["url"].endswith("/20")] == [1, 2, 3, 4]


def test_a_daily_command_crawls_first_and_exports_only_what_is_new(serve, crawl, tmp_path):
    site = serve({"/": rss({"/1": "Telescope"}), "/1": relevant(1), "/2": relevant(2), "/3": Reply(status=500)})
    for day, entries in enumerate([["/1", "/3"], ["/2", "/1"]]):
        site.pages["/"] = rss(dict.fromkeys(entries, "Telescope"))
        crawl(site, refresh=1, extra=["-o", f"{tmp_path}/{day}.json"])
        site.pages["/3"] = relevant(3)
    exported = [
        sorted(page["url"][-1] for page in json.loads((tmp_path / f"{day}.json").read_text())) for day in (0, 1)
    ]
    assert exported == [["1"], ["2", "3"]]


def test_a_killed_refresh_loses_nothing(serve, crawl):
    site = serve(board(20))
    crawl(f"{site.url}/jobs")
    site.pages, before = {path: Reply(page, delay=0.1) for path, page in board(60).items()}, len(site.paths)
    process = crawl.start(f"{site.url}/jobs", **ONLY_WHAT_PAYS)
    wait_for(lambda: len(site.paths) > before + 10)
    process.send_signal(signal.SIGKILL)
    crawl.wait(process)
    assert crawl(f"{site.url}/jobs", **ONLY_WHAT_PAYS).saved == sorted(f"/job/{n}" for n in range(60))
