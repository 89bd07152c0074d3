import signal
from itertools import pairwise

from tests.documents import png
from tests.web import Reply, dull, redirect, relevant, scrapy, wait_for, with_images


def test_the_media_of_saved_pages_are_downloaded_and_listed(serve, crawl, tmp_path):
    home = with_images(
        relevant("home", ["/dull", "/list.xlsx"], extra='<img src="/logo.png">'), "/a.png", "/missing.png"
    )
    pages = {
        "/": with_images(home, "http://cdn.test/b.png", "/private/c.png"),
        "/dull": with_images(dull(1), "/d.png"),
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/list.xlsx": redirect("/real.xlsx"),
        "/real.xlsx": Reply(b"cells"),
        "/missing.png": Reply(status=404),
    }
    web = serve({f"http://a.test{path}": page for path, page in pages.items()} | {"*": Reply(png())})
    stores = {"IMAGES_STORE": tmp_path / "images", "FILES_STORE": tmp_path / "files"}
    result = crawl("http://a.test/", proxy=web, allowed_domains="seeds", **stores)
    (page,) = result.pages
    assert [image["url"] for image in page["images"]] == ["http://a.test/a.png", "http://cdn.test/b.png"]
    assert all((tmp_path / "images" / image["path"]).is_file() for image in page["images"])
    assert [(tmp_path / "files" / file["path"]).read_bytes() for file in page["files"]] == [b"cells"]
    assert len(web.paths) == 7
    assert "Fetched 7, saved 1." in result.log


def test_an_image_may_have_only_a_srcset(serve, crawl, tmp_path):
    home = relevant("home").replace("</article>", '<img srcset="/a.png 1x, /b.png 2x"></article>')
    site = serve({"/": home, "*": Reply(png())})
    crawl(site, IMAGES_STORE=tmp_path / "images")
    assert site.paths == ["/", "/a.png"]


def test_media_are_not_fetched_unasked(serve, crawl):
    site = serve({"/": with_images(relevant("home"), "/a.png")})
    assert "images" not in crawl(site).pages[0]
    assert site.paths == ["/"]


def test_media_obey_the_guard_the_delay_and_the_budget(serve, crawl, tmp_path):
    neighbour = serve({"*": Reply(png())})
    home = with_images(relevant("home"), f"{neighbour.url}/x.png", "/away.png", *(f"/{n}.png" for n in range(9)))
    robots = "User-agent: *\nCrawl-delay: 0.3"
    site = serve({"/": home, "/robots.txt": robots, "/away.png": redirect(f"{neighbour.url}/y.png"), "*": Reply(png())})
    result = crawl(site, IMAGES_STORE=tmp_path / "images", max_pages=5)
    assert (len(site.paths), len(result.pages[0]["images"]), neighbour.hits) == (5, 3, [])
    assert min(later.time - hit.time for hit, later in pairwise(site.hits)) > 0.2
    crawl(site, IMAGES_STORE=tmp_path / "images", max_pages=5)
    assert len(site.paths) == 5
    scrapy("rescore", result.out)
    for refresh in (0, 1):
        result = crawl(site, IMAGES_STORE=tmp_path / "images", refresh=refresh)
        assert [(page["version"], len(page["images"])) for page in result.pages] == [(1, 3), (2, 9)]


def test_a_page_that_was_stopped_among_its_images_is_saved_whole_by_the_resume(serve, crawl, tmp_path):
    site = serve({"/": with_images(relevant("home"), *(f"/{n}.png" for n in range(12))), "*": Reply(png())})
    process = crawl.start(site, IMAGES_STORE=tmp_path / "images", DOWNLOAD_DELAY=0.5)
    wait_for(lambda: len(site.paths) >= 3)
    process.send_signal(signal.SIGINT)
    assert crawl.wait(process).pages == []
    assert [len(page["images"]) for page in crawl(site, IMAGES_STORE=tmp_path / "images").pages] == [12]
