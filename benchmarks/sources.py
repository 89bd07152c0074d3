"""Times a crawl of each kind of source, small and large, as a whole process."""

import gzip
import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from tables import print_table

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # the tests have the sites and the files
from tests.documents import pdf, png, rss, sitemap, word
from tests.test_browser import app
from tests.test_media import with_images
from tests.web import Crawler, Reply, Site, prose, relevant, tree

TEXT = {"Content-Type": "text/plain"}


def lines(count: int) -> list[str]:
    return [prose(number, "telescope", 1) for number in range(count)]


def entries(count: int) -> dict[str, str]:
    return {f"/post/{number}": title for number, title in enumerate(lines(count))}


def cookies(count: int, folder: Path) -> dict[str, object]:
    hosts = ["127.0.0.1", *(f"host{number}.test" for number in range(count - 1))]
    (folder / "cookies.txt").write_text("".join(f"{host}\tFALSE\t/\tFALSE\t0\tsid\t1\n" for host in hosts))
    return {"cookies": folder / "cookies.txt"}


# The two sizes, and for a size the site. A site of one file is crawled for that request alone.
SOURCES = {
    "HTML pages": (1, 200, tree),
    "RSS entries": (20, 5000, lambda size: {"/": rss(entries(size))}),
    "URLs in a gzipped sitemap": (
        100,
        50_000,
        lambda size: {"/": Reply(gzip.compress(sitemap(entries(size)).encode()))},
    ),
    "JSON records": (
        20,
        20_000,
        lambda size: {"/": json.dumps([{"url": u, "title": t} for u, t in entries(size).items()])},
    ),
    "Pages of a PDF": (1, 1000, lambda size: {"/": Reply(pdf(*[lines(50)] * size))}),
    "Paragraphs of a DOCX": (20, 20_000, lambda size: {"/": Reply(word(*lines(size)))}),
    "Lines of plain text": (20, 100_000, lambda size: {"/": Reply("\n".join(lines(size)), headers=TEXT)}),
    "Images on a page": (1, 100, lambda size: {"/": with_images(relevant(0), *range(size)), "*": Reply(png())}),
    "Rendered pages": (1, 50, lambda size: app(*map(str, range(1, size)))),
    "Cookies, for 200 pages": (1, 5000, lambda size: tree(200)),
}


def seconds(name: str, size: int) -> str:
    site = Site(SOURCES[name][2](size))
    with TemporaryDirectory() as folder:
        values = {"max_pages": int(len(site.pages) == 1)}
        values |= {"IMAGES_STORE": Path(folder, "images")} if "Images" in name else {}
        values |= cookies(size, Path(folder)) if "Cookies" in name else {}
        started = monotonic()
        result = Crawler(Path(folder))(site, **values)
        took = monotonic() - started
        assert result.pages or result.query("SELECT count(*) FROM links") == [(size + 1,)], result.log
    site.stop()
    return f"{size:,}: {took:.1f} s"


parser = ArgumentParser(description=__doc__)
parser.add_argument("--sources", nargs="*", default=list(SOURCES))
print_table(
    ["", "Small", "Large"],
    ([name, *(seconds(name, size) for size in SOURCES[name][:2])] for name in parser.parse_args().sources),
)
