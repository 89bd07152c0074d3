import pytest
from hypothesis import settings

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
