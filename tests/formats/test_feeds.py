import gzip
import json
from datetime import date

import pytest

from tests.core import read
from tests.documents import rss, sitemap
from tests.web import Reply, dull, relevant
from topiccrawl.evidence import Cue

XML = {"Content-Type": "application/xml"}
ONE_AT_A_TIME = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="?page=2"/>
<entry><title>Old</title><link href="/old"/><updated>2020-01-01T00:00:00Z</updated></entry>
<entry><title type="html">&lt;b&gt;New&lt;/b&gt;</title><link href="/new?a=1&b=2"/>
<updated>2024-01-01T00:00:00Z</updated><summary>About a telescope</summary></entry></feed>"""


def links(page):
    return dict(zip((url.removeprefix("http://site.test") for url in page.links.urls), page.links.anchors, strict=True))


@pytest.mark.parametrize("strategy", ["adaptive", "best_first"])
def test_titles_rank_the_entries_of_a_feed(serve, crawl, strategy):
    titles = {f"/{n}": "A telescope" if n % 10 == 7 else f"Gardening {n}" for n in range(30)}
    pages = {path: (relevant if "tele" in title else dull)(path) for path, title in titles.items()}
    site = serve({"/feed": Reply(rss(titles), headers=XML), **pages})
    result = crawl(f"{site.url}/feed", max_pages=4, TOPIC_STRATEGY=strategy, **ONE_AT_A_TIME)
    assert result.saved == ["/17", "/27", "/7"]
    assert {(page["anchor_text"], page["depth"]) for page in result.pages} == {("A telescope", 1)}


def test_feeds_and_sitemaps_are_found_from_pages_and_robots_txt(serve, crawl):
    site = serve({"/a": relevant("a"), "/b": relevant("b")})
    site.pages |= {
        "/": dull("home", head='<link rel="alternate" type="application/rss+xml" href="/news">'),
        "/news": rss({"/a": "One"}),
        "/robots.txt": f"Sitemap: {site.url}/index",
        "/index": sitemap([f"{site.url}/part-1.gz"], "sitemap"),
        "/part-1.gz": Reply(gzip.compress(sitemap([f"{site.url}/b", "http://other.test/"]).encode())),
    }
    result = crawl(site, allowed_domains="seeds", DEPTH_LIMIT=1)
    assert result.saved == ["/a", "/b"]
    assert "Fetched 6, saved 2." in result.log


def test_dates_rank_the_entries_of_a_sitemap(serve, crawl):
    site = serve({"*": lambda request: relevant(request.path)})
    dates = {f"{site.url}/{n}": date.today() if n % 9 == 8 else f"2015-01-{n + 1:02}" for n in range(27)}
    site.pages["/"] = sitemap(dates)
    assert crawl(site, max_pages=4, **ONE_AT_A_TIME).saved == ["/17", "/26", "/8"]


@pytest.mark.parametrize("name", ["post", "telescope"], ids=["nothing to go by", "a few good entries in each"])
def test_a_huge_sitemap_is_read_only_while_it_pays(serve, crawl, name):
    def answer(request):
        if request.path.startswith("/part"):
            part = request.path.rpartition("/")[2]
            return sitemap([f"{site.url}/{name if n < 4 else 'post'}/{part}-{n}" for n in range(300)])
        return (relevant if name in request.path else dull)(request.path)

    site = serve({"*": answer})
    site.pages["/"] = sitemap([f"{site.url}/part/{n}" for n in range(200)], "sitemap")
    result = crawl(site, max_pages=100, **ONE_AT_A_TIME)
    assert len(result.pages) >= (88 if name == "post" else 70)


def test_atom_gives_its_newest_first_with_summaries_and_older_pages():
    page = read(ATOM, content_type="text/html")
    assert list(links(page).items()) == [("/new?a=1&b=2", "New"), ("/old", "Old"), ("/page?page=2", "")]
    assert (page.links.cues[:, [Cue.CONTEXT, Cue.PAGER]] > 0).tolist() == [[1, 0], [0, 0], [0, 1]]


def test_entries_from_before_since_promise_nothing():
    assert not read(ATOM, since="2025-01-01").links.cues[:, Cue.CONTEXT].any()


@pytest.mark.parametrize(("encoding", "label"), [("gb18030", "utf-8"), ("utf-8", "gb2312"), ("utf-16", "utf-16")])
def test_a_feed_with_a_wrong_label_has_the_right_text(encoding, label):
    title = "朱镕基视察天文台，参观了新建成的望远镜"
    feed = rss({"/a": title}, f'\n<?xml version="1.0" encoding="{label}"?>\n<!-- generated -->')
    assert links(read(feed.encode(encoding), content_type="text/xml")) == {"/a": title}


def test_a_sitemap_keeps_a_bare_ampersand_and_leaves_out_images_and_local_files(tmp_path):
    (secret := tmp_path / "secret").write_text("password")
    body = f"""<!DOCTYPE urlset [<!ENTITY x SYSTEM "{secret.as_uri()}">]><urlset xmlns:i="i" xmlns:n="n">
        <url><i:image><i:loc>/i.png</i:loc></i:image><loc> /a?id=1&cat=2 </loc>
        <n:news><n:title>One</n:title></n:news></url>
        <url><loc><![CDATA[/b?id=1&cat=2]]></loc></url><url><loc>/c&x;</loc></url></urlset>"""
    assert links(read(body, content_type="text/xml")) == {"/a?id=1&cat=2": "One", "/b?id=1&cat=2": "", "/c&x;": ""}


def test_a_text_file_of_urls_is_a_sitemap():
    assert list(links(read("http://site.test/a\r\nhttp://site.test/b\n", content_type="text/plain"))) == ["/a", "/b"]


@pytest.mark.parametrize(
    "reply",
    [
        '{"data": {"list": [{"id": 1, "jobName": "望远镜工程师", "detailUrl": "/job/1", "logo": "/logo/1"}]}}',
        '[{"title": {"rendered": "望远镜工程师"}, "slug": "a-long-slug-of-a-post", "link": "http://site.test/job/1"}]',
        'jQuery_1({"rows": [{"title": "<em>望远镜</em>工程师", "links": {"self": "job/1"}}]});',
        '{"$values": [{"title": "望远镜工程师\t", "url": "/job/1", "coverUrl": "/c"}], "$schema": "http://a.test/"}',
        '/**/ typeof cb === "function" && cb({"top_picks": [{"name": "望远镜工程师", "href": "/job/1"}]});',
        '{"html": "<ul><li><a href=\\"/job/1\\">望远镜工程师</a></li></ul>"}',
    ],
)
def test_json_yields_its_links_with_the_text_beside_them(reply):
    assert links(read(reply)) == {"/job/1": "望远镜工程师"}


def test_json_keeps_a_space_in_a_url_and_ends_where_its_pager_does():
    url, entry = "http://site.test/api?page=1", {"url": "/Job notice.pdf"}
    assert list(links(read(json.dumps({"data": [entry], "next": None}), url))) == ["/Job%20notice.pdf"]
    assert list(links(read(json.dumps({"data": [], "links": {"first": "/api?page=0"}}), url))) == ["/api?page=0"]


def test_a_feed_keeps_a_bare_ampersand():
    assert list(links(read(rss({"/v?id=1&sect=2&copy=3": "One"})))) == ["/v?id=1&sect=2&copy=3"]


@pytest.mark.parametrize("start", ["[ ] Buy a telescope", "[[Telescope]]", "{Draft}"])
def test_a_text_that_starts_with_a_bracket_is_no_json(start):
    assert read(f"{start}\nMore.", content_type="text/plain").title == start


def test_the_key_in_a_feeds_url_stays_on_its_host(serve, crawl):
    web = serve({"http://a.test/feed?key=secret": rss({"http://b.test/": "One"}), "*": relevant(1)})
    crawl("http://a.test/feed?key=secret", proxy=web)
    assert [hit.headers["Referer"] for hit in web.hits if hit.path == "http://b.test/"] == ["http://a.test/"]


def test_a_list_api_is_read_to_its_end(serve, crawl):
    def api(request):
        number = int(request.path.partition("page=")[2])
        jobs = [{"title": f"Telescope maker {number}", "url": f"/job/{number}"}] * (number < 4)
        return Reply(json.dumps({"jobs": jobs}), headers={"Content-Type": "application/json"})

    site = serve({f"/job/{n}": relevant(n) for n in range(9)} | {"*": api})
    assert crawl(f"{site.url}/api?page=1").saved == ["/job/1", "/job/2", "/job/3"]
    assert len(site.paths) == 7


def test_an_html_entity_spoils_no_url_of_a_sitemap():
    entries = "".join(f"<url><title>a&nbsp;b</title><loc>/{n}?a=1&amp;b=2</loc></url>" for n in (1, 2))
    assert links(read(f"<urlset>{entries}</urlset>")) == {"/1?a=1&b=2": "a b", "/2?a=1&b=2": "a b"}


@pytest.mark.parametrize(
    "reply",
    [
        {"body": "<a href='/job'>Job \ud83d</a>", "\ude00": "😀"},
        {"photos": [{"title": "Job", "url": "/job"}, {"url": "/photo"}, "/another"]},
        {"coverStory": {"title": "Job", "url": "/job"}, "cover": {"url": "/photo"}},
        {"jobs": [{"title": "Job", "url": "/job"}], "nextUpdate": None},
    ],
)
def test_json_loses_no_entry_and_no_next_page(reply):
    assert list(links(read(json.dumps(reply), "http://site.test/api?page=1"))) == ["/job", "/api?page=2"]


@pytest.mark.parametrize(
    ("query", "following"),
    [("limit=20&offset=40", "limit=20&offset=60"), ("page=1&size=10&start=2024", "page=2&size=10&start=2024")],
)
def test_an_offset_grows_by_the_limit(query, following):
    page = read(json.dumps([{"url": "/job"}]), f"http://site.test/api?{query}")
    assert list(links(page)) == ["/job", f"/api?{following}"]
