"""The adaptive strategy and the learned relevance, on sites that keywords alone would not crack."""

import os
import random
from importlib.util import find_spec

import pytest

from tests.web import Reply, anchors, dull, html, prose, relevant

SKY = "mirror lens eyepiece aperture tripod nebula galaxy focus magnification mount orbit comet eclipse planet"
FOOD = "flour butter oven dough sugar yeast pastry crust whisk bake recipe cream salt bowl"
MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
needs_model = pytest.mark.skipif(
    not find_spec("sentence_transformers") and not os.environ.get("CI"), reason="needs the semantic extra"
)


def about(words, seed, keyword="", times=0):
    rng = random.Random(seed)
    sentences = [" ".join(rng.choices(words.split(), k=6)) for _ in range(12)] + [f"a {keyword} too"] * times
    return ". ".join(sentences) + f". {prose(seed, sentences=2)}"


def two_blocks(size):
    """Links with no telling text. Only those in one block are relevant, and it comes second."""
    blocks = "".join(f'<ul class="{name}">{anchors([f"/{name}{n}" for n in range(size)])}</ul>' for name in ("x", "y"))
    return {
        "/": html("Home", extra=blocks),
        "*": lambda request: (relevant if "y" in request.path else dull)(request.path),
    }


@pytest.mark.parametrize("latency", [0, 0.03])
def test_learns_which_block_pays(serve, crawl, latency):
    pages = two_blocks(60)
    site = serve(pages | {"*": lambda request: Reply(pages["*"](request), delay=latency)})
    assert len(crawl(site, max_pages=60).pages) >= 40


def test_a_resumed_crawl_remembers_what_pays(serve, crawl):
    site = serve(two_blocks(60))
    crawl(site, max_pages=30)
    crawl(site, max_pages=50)
    assert all("y" in path for path in site.paths[30:])


def test_turns_the_pages_of_a_list_rather_than_fetch_what_it_shows_to_be_dull(serve, crawl):
    def page(n):
        links = {f"/post/{n}-{k}": prose((n, k), sentences=1) for k in range(10)}
        links |= {f"/good/{n}": f"A new telescope {prose(n, sentences=1)}"} if n % 3 == 0 else {}
        return f'<title>News</title><ul>{anchors(links)}</ul><div><a href="/page/{n + 1}">下一页</a></div>'

    pages = {f"/page/{n}": page(n) for n in range(1, 99)}
    site = serve(pages | {"*": lambda request: (relevant if "good" in request.path else dull)(request.path)})
    assert len(crawl(f"{site.url}/page/1", max_pages=80).pages) >= 15


def test_each_seeds_site_gets_a_fair_try(serve, crawl):
    def page(request):
        if "rich" in request.path:
            return relevant(request.path, {f"{request.path}{n}": "telescope" for n in range(5)})
        return relevant("deep") if request.path.endswith("///") else dull(request.path, [f"{request.path}/"])

    web = serve({"*": page})
    result = crawl("http://rich.test/", "http://shy.test/", proxy=web, max_pages=40, CONCURRENT_REQUESTS=1)
    assert "http://shy.test///" in [page["url"] for page in result.pages]


def test_poor_hosts_do_not_spend_the_budget_while_a_good_one_rests(serve, crawl):
    links = {f"/good{n}": "telescope" for n in range(40)} | {f"http://poor{n}.test/": "more" for n in range(80)}
    pages = {"http://good.test/": relevant("home", links)}
    web = serve(pages | {"*": lambda request: (relevant if "good" in request.path else dull)(request.path)})
    assert len(crawl("http://good.test/", proxy=web, max_pages=25, DOWNLOAD_DELAY=0.15).pages) >= 17


def test_hosts_that_have_given_nothing_wait_for_one_that_has_a_few_good_links(serve, crawl):
    def good(request):
        onward = {f"{request.path}{n}": "telescope" for n in range(3)}
        return relevant(request.path, onward | {f"http://poor{len(web.hits)}x{n}.test/": "more" for n in range(70)})

    web = serve({"*": lambda request: good(request) if "good" in request.path else dull(request.path)})
    assert len(crawl("http://good.test/", proxy=web, max_pages=60, DOWNLOAD_DELAY=0.15).pages) >= 42


def test_links_that_have_gone_last_are_not_waited_on_for_ever(serve, crawl):
    def calendar(request):
        return dull("calendar", {f"{request.path}{n}/": "more" for n in range(30)})

    result = crawl(serve({"*": calendar}), max_pages=100, CLOSESPIDER_TIMEOUT=30)
    assert "Stopped because no link is left" in result.log


def test_finds_pages_without_the_keywords_and_rejects_a_passing_mention(serve, crawl):
    pages = {f"/sky{n}": html(f"Sky {n}", about(SKY, n, "telescope", 5)) for n in range(8)}
    pages |= {f"/food{n}": html(f"Food {n}", about(FOOD, n)) for n in range(8)}
    pages |= {"/wordless": html("Night", about(SKY, 20)), "/passing": html("Bread", about(FOOD, 21, "telescope", 1))}
    site = serve({"/": html("Home", links=list(pages)), **pages})
    result = crawl(site, TOPIC_STRATEGY="breadth_first", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert result.saved == [*(f"/sky{n}" for n in range(8)), "/wordless"]


def test_a_site_with_nothing_on_the_topic_gives_nothing(serve, crawl):
    pages = {f"/{n}": html(f"Food {n}", about(FOOD, n, "telescope", n % 5 == 0)) for n in range(40)}
    assert crawl(serve({"/": html("Home", links=list(pages)), **pages})).pages == []


def test_examples_choose_between_two_senses_of_a_keyword(serve, crawl):
    pages = {
        f"/{name}{n}": html(name, about(words, n, "star", 4))
        for name, words in (("sky", SKY), ("food", FOOD))
        for n in range(5)
    }
    site = serve({"/": html("Home", links=list(pages)), "/example": html("Sky", about(SKY, 30, "star", 4)), **pages})
    (crawl.folder / "bad.txt").write_text(about(FOOD, 31, "star", 4))
    topic = f'keywords = ["star"]\nexamples = ["{site.url}/example"]\ncounter_examples = ["bad.txt"]'
    crawl(site, topic_file=topic, max_pages=4)
    assert crawl(site, topic_file=topic).saved == [f"/sky{n}" for n in range(5)]
    assert site.paths.count("/example") == 1


def test_examples_alone_state_a_topic(serve, crawl):
    pages = {"/sky": html("Sky", about(SKY, 1)), "/food": html("Food", about(FOOD, 2))}
    (crawl.folder / "good.html").write_text(html("Night", about(SKY, 3)))
    result = crawl(serve({"/": html("Home", links=list(pages)), **pages}), topic_file='examples = ["good.html"]')
    assert result.saved == ["/sky"]
    assert "Keywords from the examples: " in result.log


def test_a_topic_of_dead_examples_is_an_error(serve, crawl):
    site = serve({"/": relevant("home")})
    assert "no example could be read" in crawl(site, topic_file=f'examples = ["{site.url}/gone"]', code=1).log


@needs_model
@pytest.mark.parametrize(("keywords", "wanted"), [("天文,望远镜", "/stars"), ("cooking,recipe", "/eggs")])
def test_a_model_finds_pages_in_the_other_language(serve, crawl, keywords, wanted):
    pages = {
        "/stars": html(
            "Choosing a telescope", "An amateur astronomer needs a steady mount to observe planets and galaxies."
        ),
        "/eggs": html("番茄炒蛋的做法", "这道家常菜很好做：鸡蛋打散下锅炒熟，再加入番茄和盐，翻炒两分钟就可以出锅。"),
        "/tax": html(
            "Filing a tax return", "Gather your receipts and send the form to the tax office before the deadline."
        ),
        "/bus": html("公交线路调整通知", "因道路施工，三路公交车下周起改道行驶，请乘客提前安排出行。"),
    }
    site = serve({"/": html("Home", links=list(pages)), **pages})
    assert crawl(site, keywords=keywords, TOPIC_MODEL=MODEL, env=dict(os.environ)).saved == [wanted]


@needs_model
def test_a_model_that_cannot_be_loaded_costs_no_request(serve, crawl):
    site = serve({"/": relevant("home")})
    assert "TOPIC_MODEL: cannot load" in crawl(site, TOPIC_MODEL=crawl.folder / "no" / "model", code=1).log
    assert not site.hits
