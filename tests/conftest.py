import os
import shutil
from contextlib import closing

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

pytest.register_assert_rewrite("tests.web", "tests.redis_server")
from tests.redis_server import Cluster, RedisServer  # noqa: E402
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
    with closing(Crawler(tmp_path)) as crawler:
        yield crawler


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        assert not os.environ.get("CI"), "redis-server is missing"
        pytest.skip("needs redis-server on PATH")
    server = RedisServer(tmp_path / "redis")
    yield server
    server.kill()


@pytest.fixture
def cluster(tmp_path, redis):
    with closing(Cluster(tmp_path, redis)) as workers:
        yield workers


@pytest.fixture(params=["crawl", "cluster"], ids=["sqlite", "redis"])
def either(request):
    """A crawler with each store."""
    return request.getfixturevalue(request.param)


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
