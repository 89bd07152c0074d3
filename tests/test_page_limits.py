"""Past a limit, a page gets a recorded refusal and the crawl goes on, under a cap on memory and CPU time."""

import gzip
import resource
import time

from tests.web import Reply, dull, relevant


def stream(chunk, pause):
    def answer(request):
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
        while True:
            request.wfile.write(chunk)
            time.sleep(pause)

    return answer


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (1200 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def test_hostile_pages(serve, crawl):
    hostile = {
        "/bomb": Reply(gzip.compress(b" " * 2**20) * 2000, headers={"Content-Encoding": "gzip"}),
        "/endless": stream(b"x" * 2**16, 0),
        "/dripping": stream(b"x", 0.1),
        "/nested": "<div>" * 100_000,
        "/million": "<a href=/x>x</a>" * 1_000_000,
        "/many": "<a href=/x>x</a>" * 60_000,
    }
    long_url = "/" + "x" * 3000
    site = serve({"/": dull("home", [*hostile, long_url, "/fine"]), "/fine": relevant("fine"), **hostile})
    result = crawl(site, DOWNLOAD_TIMEOUT=4, preexec=cap)
    assert result.saved == ["/fine"]
    assert sorted(site.paths) == sorted(["/", "/fine", *hostile])
    assert "Fetched 8," in result.log
    details = {url.removeprefix(site.url): detail for url, detail in result.query("SELECT url, detail FROM fetches")}
    assert "DOWNLOAD_MAXSIZE" in details["/bomb"]
    assert "DOWNLOAD_MAXSIZE" in details["/endless"]
    assert "DOWNLOAD_TIMEOUT" in details["/dripping"]
    assert {result.reasons[path] for path in ("/nested", "/million", "/many")} == {
        "too many tags or links, or nested too deeply"
    }
    assert result.reasons[long_url] == "URL too long"
