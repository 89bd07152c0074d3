import signal

import pytest

from tests.web import tree, wait_for


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_same_command_goes_on(serve, either, how):
    site = serve(tree(80, delay=0.05))
    process = either.start(site)
    wait_for(lambda: len(site.paths) > 20)
    process.send_signal(how)
    first = either.wait(process)
    assert len(site.paths) < 80
    assert ("The same command continues" in first.log) == (how != signal.SIGKILL)
    assert either(site).saved == sorted(site.pages)
    assert len(site.paths) <= 80 + (4 if how == signal.SIGKILL else 0)


def test_max_pages_counts_across_resumes(serve, either):
    site = serve(tree(40))
    either(site, max_pages=10)
    either(site, max_pages=10)
    assert len(site.paths) == 10
    result = either(site, max_pages=25)
    assert len(site.paths) == len(set(site.paths)) == len(result.pages) == 25


def test_wider_limits_bring_skipped_links_back(serve, crawl):
    site = serve(tree(13))
    assert len(crawl(site, DEPTH_LIMIT=1).pages) == 4
    assert len(crawl(site).pages) == len(site.paths) == 13
