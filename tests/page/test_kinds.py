import pytest

from tests.core import URL
from tests.web import anchors, prose
from topiccrawl.page.canonical import trusted_canonical
from topiccrawl.page.reader import read_page
from topiccrawl.reasons import Reason

APP = '<div id="root"></div><script src="/app.js"></script>'
TAG_MANAGER = '<noscript><iframe src="http://tags.test/ns.html"></iframe></noscript>'
FLAT = "<h1>Flat</h1><p>Two rooms in Leeds, £700 a month, free from May.</p>"
JOBS = f"<ul>{anchors({f'/job/{n}': f'Python engineer number {n}' for n in range(30)})}</ul>"


@pytest.mark.parametrize(
    ("markup", "kind", "links"),
    [
        (TAG_MANAGER + APP, Reason.SHELL, 0),
        (f"{APP}<script>if (!window.Promise) location.href = '/old'</script>", Reason.SHELL, 1),
        (TAG_MANAGER + FLAT, None, 0),
        (f'{FLAT}<iframe src="http://maps.test/leeds"></iframe>', None, 1),
        ('<p>Welcome</p><iframe src="/main"></iframe>', Reason.STUB, 1),
        ("<p>We have moved. You will be taken to our new site.</p><script>location = '/new'</script>", Reason.STUB, 1),
        (f"<h1>Jobs</h1><p>登录后查看更多职位</p>{JOBS}", Reason.LIST, 30),
        (f"<h1>Jobs</h1><p>This job has been removed.</p>{JOBS}", Reason.MISSING, 30),
        ('<h1>Jobs</h1><p>Sign in to see this job.</p><a href="/help">Help</a>', Reason.WALL, 0),
    ],
)
def test_kind_and_links(markup, kind, links):
    page = read_page(f"<title>T</title><body>{markup}", URL)
    assert (page.kind, len(page.links)) == (kind, links)


@pytest.mark.parametrize("wrapper", ['class="content sidebar"', 'hidden id="S:0"'])
def test_a_text_that_is_marked_like_furniture_is_kept(wrapper):
    assert read_page(f"<h1>T</h1><div {wrapper}><p>{prose(1)}</p></div>", URL).text == prose(1)


@pytest.mark.parametrize(
    ("path", "claimed", "is_trusted"),
    [
        ("/p/123", "/news/123/a-story", True),
        ("/news/123/amp", "/news/123", True),
        ("/view?title=A&from=feed", "/view?title=A", True),
        ("/123/amp", "/123", True),
        ("/view?title=B", "/view?title=A", False),
        ("/jobs/2024/python-dev", "/jobs/2024/", False),
        ("/jobs/2024/python-dev", "/jobs/2024/index.html", False),
    ],
)
def test_canonical(path, claimed, is_trusted):
    assert bool(trusted_canonical(f"http://a.test{claimed}", f"http://a.test{path}")) == is_trusted
