import random
from html import escape

import pytest

from tests.web import dull, html, prose, relevant, scrapy, tree, wait_for
from topiccrawl.results.estimate import estimate

MARKUP = 'Telescope </a><script>alert(1)</script><img src=x onerror="alert(2)">'


def test_a_crawl_leaves_a_report_in_which_pages_stay_text(serve, crawl, browser):
    lenses = {f"/lens{n}": html(f"Telescope {n}", f"The eyepiece matters. {prose(n, 'telescope')}") for n in range(4)}
    pages = {**lenses, "/markup": html(escape(MARKUP), prose(9, "telescope")), "/dull": dull(1), "/dull2": dull(2)}
    site = serve({"/": dull(0, [*pages, "/gone", "/a.jpg"]), **pages})
    result = crawl(site)
    browser.goto((result.out / "report.html").as_uri())
    text = browser.inner_text("body")
    assert browser.inner_text("#saved") == "5"
    assert MARKUP in text
    assert browser.locator("script, img").count() == 0
    assert "eyepiece" in browser.inner_text("#words")
    assert "telescope" not in browser.inner_text("#words")
    assert "Note 1" in browser.inner_text("section:has-text('Just below')")
    assert "HTTP error\t1" in text
    assert "not a link to a page\t1" in text
    assert browser.get_attribute("#threshold", "d").startswith("M50.0 ")
    for width in (1280, 360):
        browser.set_viewport_size({"width": width, "height": 800})
        assert browser.evaluate("document.documentElement.scrollWidth") <= width


def test_commands_that_read_work_while_the_crawl_runs(serve, crawl):
    site = serve(tree(5000, delay=0.1))
    process = crawl.start(site)
    wait_for(lambda: len(site.paths) > 12)
    assert "report.html" in scrapy("report", crawl.out)
    assert "Saved." in scrapy("explain", crawl.out, site.url)
    assert "1. Telescope [0]" in scrapy("search", crawl.out, "0")
    assert process.poll() is None


def test_a_crawl_with_no_page_has_a_report(serve, crawl):
    result = crawl(serve({}), code=1)
    assert "from 1 requests" in (result.out / "report.html").read_text()


def test_a_crawl_is_found_by_its_name(serve, crawl, tmp_path):
    crawl(serve({"/": relevant(0)}), out=tmp_path / "output/stars")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = topiccrawl.settings\n")
    assert str(tmp_path / "output/stars/report.html") in scrapy("report", "stars", cwd=tmp_path)
    assert "Did you mean 'stars'?" in scrapy("report", "star", cwd=tmp_path, code=2)


@pytest.mark.parametrize("share", [1.0, 0.2])
def test_the_estimate_follows_what_priorities_proved_to_be_worth(share):
    rng = random.Random(1)
    fetched = [(p := rng.uniform(0.05, 0.5), rng.random() < share * p) for _ in range(2000)]
    low, likely, high = estimate(fetched, [(0.1, 1000), (0.2, 500)])
    assert low < 200 * share < high
    assert likely == pytest.approx(200 * share, rel=0.4)
