"""Serve a small Chinese and English site on loopback, and crawl it into output/demo."""

import os
import subprocess
import sys
import tomllib
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from threading import Thread

KEYWORDS = "树莓派,Raspberry Pi,单板计算机,GPIO"


def build_site() -> dict[str, str]:
    articles = tomllib.loads(Path(__file__).with_name("articles.toml").read_text(encoding="utf-8"))["articles"]
    sections = {name: f"/{name.split()[-1].lower()}/" for name in (article["section"] for article in articles)}
    menu = " ".join(f'<a href="{path}">{escape(name)}</a>' for name, path in sections.items())

    def page(title: str, body: str) -> str:
        return (
            f'<!doctype html><meta charset="utf-8"><title>{escape(title)} - 周末 Weekend</title><nav>{menu}</nav>'
            f"<main><h1>{escape(title)}</h1>{body}</main>"
            "<aside>热门 Popular: 树莓派, Raspberry Pi, 番茄, night train</aside>"
        )

    site = {"/": page("周末 Weekend", "<p>动手、做饭和出门。Things to make, cook and see.</p>")}
    lists = dict.fromkeys(sections, "")
    for number, article in enumerate(articles, 1):
        path = f"{sections[article['section']]}{number}.html"
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in article["text"].splitlines())
        site[path] = page(article["title"], f'<time datetime="2025-06-{number:02}"></time>{paragraphs}')
        lists[article["section"]] += f'<li><a href="{path}">{escape(article["title"])}</a></li>'
    return site | {path: page(name, f"<ul>{lists[name]}</ul>") for name, path in sections.items()}


class Handler(BaseHTTPRequestHandler):
    site = build_site()

    def do_GET(self) -> None:
        self.send_response(200 if self.path in self.site else 404)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(self.site.get(self.path, "").encode())

    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> int:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    # The port differs each time, so each demo is a new crawl.
    folders = (Path("output", "demo" if number == 1 else f"demo-{number}") for number in count(1))
    out = next(folder for folder in folders if not folder.exists())
    arguments = [f"keywords={KEYWORDS}", f"seeds=http://127.0.0.1:{server.server_port}/", f"out={out}"]
    command = ["crawl", "topic", *(word for pair in arguments for word in ("-a", pair)), "-s", "DOWNLOAD_DELAY=0.2"]
    print("$ scrapy", *(f'"{word}"' if " " in word else word for word in command), flush=True)
    return subprocess.call([sys.executable, "-m", "topiccrawl", *command], env=os.environ | {"no_proxy": "127.0.0.1"})


if __name__ == "__main__":
    sys.exit(main())
