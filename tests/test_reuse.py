"""The files of examples/, the add-on and the CSV export."""

import csv
import json
import subprocess
import sys

import pytest

from tests.web import ENV, ROOT, Result, anchors, dull, html, prose, relevant, scrapy, tree

EXAMPLES = ROOT / "examples"
OTHER_SPIDER = """
import attrs, scrapy

@attrs.frozen
class Card:
    words: str

class Reply(scrapy.Item):
    words = scrapy.Field()

class Cards(scrapy.Spider):
    name = "cards"

    async def start(self):
        yield scrapy.Request(self.site, cb_kwargs={"kind": "card"})
        yield scrapy.Request(self.site + "/api", self.parse_api)

    def parse(self, response, kind):
        return [Card(f"{kind} {words}") for words in response.css("p::text").getall()]

    def parse_api(self, response):
        yield from (Reply(words=words) for words in response.json())
"""


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_a_subclass_adds_a_field(serve, tmp_path):
    site = serve({"/": relevant(0, extra='<b class="salary">20k</b>')})
    scrapy(
        "runspider", EXAMPLES / "salary_spider.py", "-akeywords=telescope", f"-aseeds={site.url}", f"-aout={tmp_path}"
    )
    scrapy("rescore", tmp_path, TOPIC_RELEVANCE="content")
    assert lines(tmp_path / "pages.jsonl")[0]["salary"] == "20k"


@pytest.mark.parametrize("example", [["salary_spider.py"], ["own_project.py", "-asite=http://site.test/"]])
def test_bad_input_gets_one_line_from_runspider_too(example, tmp_path):
    name, *arguments = example
    said = scrapy("runspider", EXAMPLES / name, *arguments, "-atopic=nowhere", f"-aout={tmp_path}", code=1)
    assert "nowhere" in said.splitlines()[-1]


def test_runspider_logs_no_password(serve, tmp_path):
    arguments = ["-akeywords=telescope", f"-aseeds={serve(tree(1)).url}", f"-aout={tmp_path}"]
    login = {"HTTPAUTH_USER": "me", "HTTPAUTH_PASS": "hunter2", "HTTPAUTH_DOMAIN": "site.test"}
    said = scrapy("runspider", EXAMPLES / "salary_spider.py", *arguments, **login)
    assert "HTTPAUTH_PASS" in said
    assert "hunter2" not in said


def test_a_spider_with_no_topic_is_refused(tmp_path):
    (tmp_path / "idle.py").write_text("import scrapy\nclass Idle(scrapy.Spider):\n    name = 'idle'\n")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = topiccrawl.settings\n")
    said = scrapy("crawl", "idle", cwd=tmp_path, SPIDER_MODULES="idle", code=2)
    assert "error: Idle has no topic" in said


def test_algorithms_of_ones_own(serve, crawl):
    site = serve({"/": dull(0, ["/longer", "/a"]), "/a": html("Note", prose(1, "telescope")), "/longer": relevant(2)})
    own = {"TOPIC_STRATEGY": "examples.own_algorithms.ShortUrlsFirst", "CONCURRENT_REQUESTS_PER_DOMAIN": 1}
    result = crawl(site, TOPIC_RELEVANCE="examples.own_algorithms.InTheTitle", **own)
    assert (site.paths, result.saved) == (["/", "/a", "/longer"], ["/longer"])
    assert "Score 1.000" in scrapy("explain", result.out, f"{site.url}/longer")


def test_a_script_runs_a_crawl(serve, tmp_path):
    command = [sys.executable, EXAMPLES / "from_a_script.py", "telescope", serve(tree(2)).url]
    subprocess.run(command, cwd=tmp_path, env=ENV, check=True, capture_output=True)
    assert Result(0, "", tmp_path / "output/script").saved == ["/", "/1"]


def test_the_addon_ranks_a_spiders_own_requests_and_keeps_its_relevant_items(serve, tmp_path):
    jobs = {f"/{n}": "Python developer" if n in (7, 15) else f"Cook number {n}" for n in range(20)}
    pages = {
        path: html(title, prose(path, title.split()[0]), extra='<a href="/not">Python</a>')
        for path, title in jobs.items()
    }
    site = serve({"/": f"<title>Jobs</title><ul>{anchors(jobs)}</ul>", **pages})

    def run(*options):
        return scrapy(
            "runspider", EXAMPLES / "own_project.py", f"-asite={site.url}", "-ojobs.jsonl", *options, cwd=tmp_path
        )

    run("-amax_pages=3")
    assert sorted(site.paths) == ["/", "/15", "/7"]
    assert "'topic/items_dropped': 18" in run()
    items = lines(tmp_path / "jobs.jsonl")
    assert sorted(item["url"] for item in items) == [f"{site.url}/15", f"{site.url}/7"]
    assert all(item["topic_score"] > 0.5 for item in items)
    assert set(site.paths) == {"/", *jobs}
    assert Result(0, "", tmp_path / "output/jobs").saved == ["/15", "/7"]
    assert (tmp_path / "output/jobs/report.html").exists()


def test_the_addon_judges_each_of_many_items_and_leaves_other_spiders_alone(serve, tmp_path):
    site = serve({"/": html("Cards", "A telescope, nearly new.\nA sofa, worn."), "/api": '["Telescope", "Sofa"]'})
    (tmp_path / "cards.py").write_text(OTHER_SPIDER)

    def words(*options):
        addons = '{"topiccrawl.addon.Addon": 0}'
        scrapy("runspider", "cards.py", f"-asite={site.url}", "-Oall.jsonl", *options, cwd=tmp_path, ADDONS=addons)
        return sorted(item["words"] for item in lines(tmp_path / "all.jsonl"))

    assert len(words()) == 4
    assert not (tmp_path / "output").exists()
    assert words("-akeywords=telescope") == ["Telescope", "card A telescope, nearly new."]


def test_csv_opens_in_excel_across_a_resume(serve, crawl, tmp_path):
    site = serve(
        {
            "/": html("=1+1 望远镜", f"@SUM(A1) {prose(0, 'telescope')}", {"/long": "+telescope"}),
            "/long": html("Telescope", prose(1, "telescope", sentences=700)),
        }
    )
    for pages in (1, 2):
        crawl(site, max_pages=pages, extra=["-o", tmp_path / "pages.csv"])
    text = (tmp_path / "pages.csv").read_bytes().decode()
    assert (text[0], text.count("\ufeff")) == ("\ufeff", 1)
    first, second = csv.DictReader(text[1:].splitlines(keepends=True))
    assert (first["title"], first["text"][:5], second["anchor_text"]) == ("'=1+1 望远镜", "'@SUM", "'+telescope")
    assert len(second["text"]) == 32_001
    assert float(first["score"]) > 0.5


def test_exports_stay_valid_when_runs_add_nothing_or_something(serve, crawl, tmp_path):
    site = serve({"/": dull(0, ["/1"]), "/1": relevant(1, ["/2"]), "/2": relevant(2)})
    for pages in (1, 2, 2, 3):
        crawl.wait(crawl.start(site, max_pages=pages, extra=["-o", tmp_path / "a.csv", "-o", tmp_path / "a.json"]))
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    for pages in (rows, json.loads((tmp_path / "a.json").read_text())):
        assert [page["title"] for page in pages] == ["Telescope 1", "Telescope 2"]
