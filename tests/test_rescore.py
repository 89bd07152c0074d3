import pytest

from tests.web import dull, html, prose, redirect, relevant, scrapy, tree, wait_for

NEBULA = html("Nebula", prose("n", "nebula"))
DEADLY = """
import os
from topiccrawl.relevance.base import Relevance

class Deadly(Relevance):
    def score(self, page, inbound):
        return os.kill(os.getpid(), 9) if page.title == "Telescope 3" else 1.0
"""


@pytest.fixture
def site(serve):
    pages = {"/t": relevant(1), "/n": NEBULA, "/copy": NEBULA, "/dull": dull(2), "/moved": redirect("/t2")}
    hidden = html("Nebula 2", prose("h", "nebula"), head='<meta name="robots" content="noindex">')
    return serve({"/": relevant(0, [*pages, "/hidden", "/a.zip"]), **pages, "/t2": relevant(3), "/hidden": hidden})


def without_time(pages):
    return [{**page, "fetched_at": None} for page in pages]


def test_an_edited_topic_gives_the_lines_of_a_new_crawl_with_no_request(site, crawl, tmp_path):
    order = {"TOPIC_STRATEGY": "breadth_first", "CONCURRENT_REQUESTS_PER_DOMAIN": 1, "TOPIC_KEEP_HTML": True}
    result = crawl(site, topic_file='keywords = ["telescope"]', **order)
    earlier, requests = (result.out / "pages.jsonl").read_bytes(), len(site.hits)
    (tmp_path / "topic.toml").write_text('keywords = ["nebula"]')
    said = scrapy("rescore", result.out)
    assert "keywords (+nebula -telescope)" in said
    assert "1 came, and 3 went" in said
    assert len(site.hits) == requests
    assert result.reasons["/a.zip"] == "not a link to a page"
    assert (result.out / "pages.old-1.jsonl").read_bytes() == earlier
    assert (result.reasons["/copy"], result.reasons["/hidden"]) == ("duplicate", "marked noindex")
    fresh = crawl(site, topic_file='keywords = ["nebula"]', out=tmp_path / "fresh", **order)
    fresh.out = tmp_path / "fresh"
    assert without_time(result.pages) == without_time(fresh.pages)


def test_with_no_change_every_line_stays(site, crawl):
    result = crawl(site, TOPIC_THRESHOLD=0.4)
    earlier = result.pages
    assert "unchanged" in scrapy("rescore", result.out)
    assert result.pages == earlier


def test_threshold_algorithm_and_keywords_come_from_the_command_line(site, crawl):
    result = crawl(site)
    assert "Telescope" in scrapy("search", result.out, "the")
    scrapy("rescore", result.out, TOPIC_THRESHOLD=0)
    assert "/dull" in result.saved
    scrapy("rescore", result.out, "-a", "keywords=nebula", TOPIC_RELEVANCE="title", TOPIC_THRESHOLD="None")
    assert [page["title"] for page in result.pages] == ["Nebula"]
    assert "1 page matches" in scrapy("search", result.out, "the")
    assert len(list(result.out.glob("pages.old-*.jsonl"))) == 2


def test_an_example_may_be_any_page_that_was_read(site, crawl, tmp_path):
    result = crawl(site)
    topic = tmp_path / "new.toml"
    topic.write_text(f'examples = ["{site.url}/elsewhere"]')
    assert "has not read the example" in scrapy("rescore", result.out, "-a", f"topic={topic}", code=2)
    assert result.saved == ["/", "/t", "/t2"]
    assert "unchanged" in scrapy("rescore", result.out)
    topic.write_text(f'examples = ["{site.url}/n"]')
    scrapy("rescore", result.out, "-a", f"topic={topic}")
    assert [page["title"] for page in result.pages] == ["Nebula"]


def test_a_rescore_that_is_killed_changes_nothing(site, crawl, tmp_path):
    result = crawl(site)
    (tmp_path / "deadly.py").write_text(DEADLY)
    tables = ("notes", "fetches", "pages", "saved", "copy_keys")
    before = result.pages, [result.query(f"SELECT * FROM {table}") for table in tables]
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = topiccrawl.settings\n")
    scrapy("rescore", result.out, TOPIC_RELEVANCE="deadly.Deadly", cwd=tmp_path, code=-9)
    assert (result.pages, [result.query(f"SELECT * FROM {table}") for table in tables]) == before


def test_a_rescored_crawl_goes_on_and_a_running_one_is_refused(serve, crawl):
    site = serve(tree(400, delay=0.1))
    result = crawl(site, max_pages=5)
    scrapy("rescore", result.out, TOPIC_RELEVANCE="content")
    assert len(crawl(site, max_pages=9).pages) == 9
    crawl.start(site)
    wait_for(lambda: len(site.paths) > 10)
    assert "another crawl is using" in scrapy("rescore", result.out, code=2)
