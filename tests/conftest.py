import os
import shutil

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

pytest.register_assert_rewrite("tests.web")
from tests.web import Crawler, Site  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=200, database=None)
settings.load_profile("seeded")


@pytest.fixture
def serve():
    sites = []

    def start(pages, *args, **kwargs):
        sites.append(Site(pages, *args, **kwargs))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def crawl(tmp_path):
    crawler = Crawler(tmp_path)
    yield crawler
    for process in crawler.processes:
        process.kill()
        process.wait()


@pytest.fixture
def browser():
    """A page in Chromium. Whatever a script asks for or says fails the test."""
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "Chromium is missing"
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"]).new_page()
        surprises = []
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.is_navigation_request() or surprises.append(request.url))
        yield page
    assert not surprises
