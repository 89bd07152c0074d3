import json
import re
import shutil
import subprocess
import sys
import urllib.error
import urllib.request
from html import escape
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.web import ENV, ROOT, Crawler, Site, html, path_of, prose, relevant, scrapy, wait_for
from topiccrawl.search.engine import Engine
from topiccrawl.search.query import Search

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)> & markup"
SHARED = html("Shared story", prose("shared", "comet"))


def dated(title, text, day, links=()):
    return html(title, text, links, head=f'<meta property="article:published_time" content="{day}">')


FIRST = {
    "/cpp": dated("Hiring", "We write C++ and Node.js all day, and like batteries.", "2024-01-10", ["/linked"]),
    "/c": dated("Plain", "We write C all day. Learning comes first, then the machine.", "2024-03-01", ["/linked"]),
    "/ml": html("Machine learning", f"{prose(1, sentences=40)} Here machine learning is the subject, at last."),
    "/pi": html("教程", "在樹莓派上安装电子游戏，需要一张存储卡。JS 和 Node 都能用。"),
    "/markup": html(escape(MARKUP), escape(f"This is {MARKUP}, \x0c\x08as text.")),
    "/lone": html("Quasar one", prose(2, "quasar")),
    "/linked": html("Quasar two", prose(3, "quasar")),
    "/shared": SHARED,
    **{f"/{n}": html(f"Filler {n}", prose(f"f{n}", "filler")) for n in range(23)},
}
SECOND = {"/repost": SHARED.replace("story<", "story (repost)<"), "/own": html("Own", prose("own", "comet"))}


def crawl_of(folder, name, pages):
    host = f"http://{name}.test"
    web = Site({f"{host}/": html("Home", "", list(pages)), **{host + path: page for path, page in pages.items()}})
    Crawler(folder)(f"{host}/", proxy=web, out=folder / name, TOPIC_THRESHOLD=0)
    web.stop()
    return folder / name


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawls")
    return [crawl_of(folder, "first", FIRST), crawl_of(folder, "second", SECOND)]


@pytest.fixture(scope="module")
def engine(folders):
    return Engine(folders)


@pytest.fixture
def server():
    processes = []

    def start(*folders):
        command = [sys.executable, "-m", "scrapy", "serve", *folders, "--port", "0"]
        processes.append(subprocess.Popen(command, cwd=ROOT, env=ENV, stdout=subprocess.PIPE, text=True))
        return re.search(r"http://127\.0\.0\.1:\d+", processes[-1].stdout.readline())[0]

    yield start
    for process in processes:
        process.terminate()
        process.wait()


def get(url, **request):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        return 200, opener.open(urllib.request.Request(url, **request)).read()
    except urllib.error.HTTPError as error:
        return error.code, error.read()


@pytest.mark.parametrize(
    ("search", "paths"),
    [
        ({"q": "C++"}, ["/cpp"]),
        ({"q": "c"}, ["/c"]),
        ({"q": "node.js battery"}, ["/cpp"]),
        ({"q": "machine learning"}, ["/ml", "/c"]),
        ({"q": '"machine learning"'}, ["/ml"]),
        ({"q": "“machine learning”"}, ["/ml"]),
        ({"q": '"machine learning'}, ["/ml", "/c"]),
        ({"q": "树莓派 游戏"}, ["/pi"]),
        ({"q": "安装树莓派"}, ["/pi"]),
        ({"q": '"安装树莓派"'}, []),
        ({"q": "教程“安装树莓派”"}, []),
        ({"q": "Node.js安装"}, []),
        ({"q": "js,node安装"}, ["/pi"]),
        ({"q": "NOT (title:*) OR"}, []),
        ({"q": "***"}, []),
        ({"q": "quasar"}, ["/linked", "/lone"]),
        ({"q": "write", "since": "2024-02-01"}, ["/c"]),
        ({"q": "write", "until": "2024-01-10"}, ["/cpp"]),
        ({"q": "story"}, ["/shared"]),
        ({"q": "story", "crawl": "second"}, ["/repost"]),
        ({"q": "story", "site": "https://www.Second.test/"}, ["/repost"]),
    ],
)
def test_finds(engine, search, paths):
    results = engine.search(Search(**search))
    assert [path_of(hit.page.url) for hit in results.hits] == paths
    assert results.total == len(paths)


@pytest.mark.parametrize(
    ("query", "marked"),
    [("c++ battery", ["C++", "batteries"]), ('"machine learning"', ["machine learning"]), ("树莓派", ["樹莓派"])],
)
def test_a_snippet_marks_the_words_as_the_page_wrote_them(engine, query, marked):
    (hit,) = engine.search(Search(q=query)).hits
    assert [piece.text for piece in hit.snippet if piece.marked] == marked


@given(st.text(st.sampled_from("cC+#.\"'“” *:()-\\\0望远镜，😀1é"), max_size=12))
def test_any_query_works(engine, query):
    results = engine.search(Search(q=query))
    assert len(results.hits) == min(results.total, 10)


def test_the_command_shows_marks_and_refuses_a_bad_date(folders):
    assert "We write [C++] and" in scrapy("search", folders[0], "C++")
    assert "error: since:" in scrapy("search", folders[0], "C++", "--since", "soon", code=2)


def test_the_api_pages_through_every_result_once(folders, server):
    url, following, titles = server(*folders), "/api?q=filler", []
    while following:
        reply = json.loads(get(url + following)[1])
        following = reply["next"]
        titles += [hit["title"] for hit in reply["results"]]
    assert sorted(titles) == sorted(f"Filler {n}" for n in range(23))
    status, body = get(f"{url}/api?size=1000")
    assert (status, json.loads(body)["error"][:5]) == (400, "size:")
    assert get(f"{url}/api", method="POST")[0] == 501
    assert get(f"{url}/api", headers={"Host": "elsewhere.test"})[0] == 403
    assert get(f"{url}/crawl.db")[0] == 404


def test_the_feed_has_the_newest_pages_and_follows_the_crawl(serve, crawl, server):
    site = serve({"/": html(escape(MARKUP), prose(0, "telescope"), ["/1"]), "/1": html("Later", prose(1, "telescope"))})
    url = server(crawl(site, max_pages=1).out)

    def titles(query=""):
        entries = ElementTree.fromstring(get(f"{url}/feed{query}")[1]).findall("{*}entry/{*}title")
        return [entry.text for entry in entries]

    assert titles() == [MARKUP]
    crawl(site)
    wait_for(lambda: titles() == ["Later", MARKUP])
    assert titles("?q=markup") == [MARKUP]


def test_a_page_of_two_crawls_is_still_found_after_it_changes(serve, crawl, tmp_path):
    site = serve({"/": relevant(0)})
    both = [tmp_path / "a", tmp_path / "b"]
    for folder in both:
        crawl(site, out=folder)
    assert Engine(both).search(Search(q="telescope")).total == 1
    site.pages["/"] = relevant(0).replace("</p>", " It shows a quasar.</p>")
    for folder in both:
        crawl(site, out=folder, refresh=1, TOPIC_REFRESH_SHARE=1)
        assert Engine(both).search(Search(q="quasar")).total == 1
    assert 'id="saved">1<' in (report := (both[0] / "report.html").read_text())
    assert report.count(f'href="{site.url}/"') == 2  # among the best, and among those just above the threshold


def test_a_crawl_that_was_made_anew_is_noticed(serve, crawl):
    site = serve({"/": relevant(0)})
    engine = Engine([crawl(site).out])
    assert not engine.is_outdated()
    shutil.rmtree(crawl.out)
    crawl(site)
    assert engine.is_outdated()


def test_the_page_searches_filters_and_turns(folders, server, browser):
    browser.goto(server(*folders))

    def search(**fields):
        for name, value in fields.items():
            browser.fill(f"[name={name}]", value)
        with browser.expect_navigation():
            browser.click("button")
        return browser.locator("article h2").all_inner_texts()

    assert search(q=f'"{MARKUP}"') == [MARKUP]
    assert browser.input_value("[name=q]") == f'"{MARKUP}"'
    assert browser.locator("script, img").count() == 0
    assert len(search(q="filler")) == 10
    browser.click("[rel=next]")
    browser.click("[rel=next][href*='page=3']")
    browser.wait_for_url("**page=3")
    assert browser.locator("article").count() == 3
    assert search(q="write", since="2024-02-01") == ["Plain"]
    assert browser.locator("mark").all_inner_texts() == ["write"]
    browser.set_viewport_size({"width": 360, "height": 800})
    assert browser.evaluate("document.documentElement.scrollWidth") <= 360
