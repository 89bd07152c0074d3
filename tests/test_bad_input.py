"""One message, a non-zero exit, no traceback and no request."""

import pytest

from tests.web import relevant


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"keywords": None}, "the topic is missing"),
        ({"max_page": 5}, "Did you mean 'max_pages'?"),
        ({"max_pages": "many"}, "max_pages: should be a valid integer"),
        ({"topic_file": 'keywords = ["a"]\ndeny_urls = ["("]'}, "'(' is not a regular expression"),
        ({"out": "/dev/null/out"}, "cannot write to /dev/null/out"),
        ({"TOPIC_THRESHOLD": 5}, "TOPIC_THRESHOLD: should be less than or equal to 1"),
        ({"TOPIC_TRESHOLD": 0.5}, "Did you mean 'TOPIC_THRESHOLD'?"),
        ({"TOPIC_STRATEGY": "bestfirst"}, "Did you mean 'best_first'?"),
        ({"TOPIC_RELEVANCE": "no.such.Class"}, "cannot load no.such.Class"),
        ({"DOWNLOAD_DELAY": "fast"}, "DOWNLOAD_DELAY: should be a valid number"),
        ({"spider": "topics"}, "Did you mean 'topic'?"),
    ],
)
def test_bad_input(serve, crawl, values, message):
    site = serve({"/": relevant("home")})
    result = crawl(site, code=2, **values)
    (line,) = result.log.splitlines()
    assert message in line
    assert not site.hits
    assert not result.out.exists()
