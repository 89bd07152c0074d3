"""Real sites on loopback, and real crawls of them."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import NamedTuple
from urllib.parse import unquote

ROOT = Path(__file__).parents[1]
ENV = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
ENV.pop("PYTHONDONTWRITEBYTECODE", None)


def prose(seed, keyword="", sentences=8):
    """Text that differs for each seed, about `keyword` if one is given."""
    rng = random.Random(str(seed))

    def word():
        return "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aiou") for _ in range(3))

    return " ".join(f"The {keyword or word()} is {' '.join(word() for _ in range(7))}." for _ in range(sentences))


def anchors(links):
    """From paths, or from a dict of path to text."""
    texts = links if isinstance(links, dict) else dict.fromkeys(links, "more")
    return "".join(f'<li><a href="{href}">{text}</a></li>' for href, text in texts.items())


def html(title="Untitled", text="", links=(), head="", extra=""):
    paragraphs = "".join(f"<p>{line}</p>" for line in text.splitlines())
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>"
        f"<article><h1>{title}</h1>{paragraphs}</article><nav><ul>{anchors(links)}</ul></nav>{extra}</body></html>"
    )


def relevant(name, links=(), **parts):
    return html(f"Telescope {name}", prose(name, "telescope"), links, **parts)


def dull(name, links=(), **parts):
    return html(f"Note {name}", prose(name), links, **parts)


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


def with_images(page, *sources):
    return page.replace("</article>", "".join(f'<img src="{source}">' for source in sources) + "</article>")


def redirect(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def tree(size, delay=0.0):
    """A site of distinct relevant pages, each with three children."""
    children = {n: [f"/{child}" for child in range(3 * n + 1, 3 * n + 4) if child < size] for n in range(size)}
    return {f"/{n or ''}": Reply(relevant(n, links), delay=delay) for n, links in children.items()}


def forest(hosts, size, delay=0.0):
    """For a proxy: a tree on each host, whose every page also links to its twin on the next host."""
    pages = {}
    for host in range(hosts):
        for n in range(size):
            links = [f"/{child}" for child in range(3 * n + 1, 3 * n + 4) if child < size]
            twin = f"http://host{(host + 1) % hosts}.test/{n or ''}"
            pages[f"http://host{host}.test/{n or ''}"] = Reply(relevant(f"{host} {n}", [*links, twin]), delay=delay)
    return pages


class Hit(NamedTuple):
    path: str
    time: float
    headers: dict


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        site = self.server
        site.hits.append(Hit(self.path, time.monotonic(), dict(self.headers)))
        reply = site.pages.get(self.path, site.pages.get(unquote(self.path)))
        if reply is None and self.path.endswith("/robots.txt"):
            reply = Reply(status=404)
        reply = reply or site.pages.get("*") or Reply(status=404)
        with suppress(ConnectionError):
            if callable(reply) and (reply := reply(self)) is None:  # it wrote the answer itself, or hangs up
                self.close_connection = True
                return
            self.answer(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_GET

    def answer(self, reply):
        time.sleep(reply.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a Reply or a function of the handler; "*" is any other path.

    With whole URLs as keys, it is a proxy for those hosts.
    """

    request_queue_size = 128

    def __init__(self, pages, address="127.0.0.1", port=0, tls=None):
        super().__init__((address, port), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages, self.hits = pages, []
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        return [hit.path for hit in self.hits if not hit.path.endswith("/robots.txt")]

    def handle_error(self, request, address):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(request, address)

    def stop(self):
        self.shutdown()
        self.server_close()


@dataclass
class Result:
    code: int
    log: str
    out: Path

    @property
    def pages(self):
        return [json.loads(line) for line in (self.out / "pages.jsonl").read_bytes().splitlines()]

    @property
    def saved(self):
        return sorted(path_of(page["url"]) for page in self.pages)

    def query(self, sql):
        with closing(sqlite3.connect(self.out / "crawl.db")) as db:
            return db.execute(sql).fetchall()

    @property
    def reasons(self):
        """For each path, why it was skipped, or the verdict of its last fetch."""
        rows = self.query("SELECT url, verdict FROM fetches ORDER BY number")
        rows += self.query("SELECT url, reason FROM links WHERE reason IS NOT NULL")
        return {path_of(url): reason for url, reason in rows}


def path_of(url):
    return "/" + url.split("/", 3)[3]


class Crawler:
    """Runs `scrapy crawl`. Names in capitals are settings, and the others are spider arguments."""

    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.processes = []

    def start(self, *seeds, topic_file=None, spider="topic", proxy=None, env=None, extra=(), preexec=None, **values):
        defaults = {"out": self.out, "DOWNLOAD_DELAY": 0, "TOPIC_OUTAGE_WAIT": 2}
        if seeds:
            defaults["seeds"] = ",".join(getattr(seed, "url", seed) for seed in seeds)
        if topic_file is None:
            defaults["keywords"] = "telescope"
        else:
            defaults["topic"] = self.folder / "topic.toml"
            defaults["topic"].write_text(topic_file, encoding="utf-8")
        command = [
            sys.executable,
            "-W",
            "error::DeprecationWarning:topiccrawl",
            "-m",
            "scrapy",
            "crawl",
            spider,
            *extra,
        ]
        for name, value in (defaults | values).items():
            if value is not None:
                command += ["-s" if name.isupper() else "-a", f"{name}={value}"]
        env = ENV | ({"http_proxy": proxy.url} if proxy else {}) | (env or {})
        process = subprocess.Popen(command, cwd=ROOT, env=env, stderr=subprocess.PIPE, text=True, preexec_fn=preexec)
        self.processes.append(process)
        return process

    def wait(self, process):
        _, log = process.communicate(timeout=120)
        assert "Traceback" not in log
        assert "Warning" not in log
        return Result(process.returncode, log, self.out)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def __call__(self, *seeds, code=0, **values):
        result = self.wait(self.start(*seeds, **values))
        assert result.code == code, result.log
        return result


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


def scrapy(*words, code=0, cwd=ROOT, **settings):
    """What a command other than `crawl` prints."""
    options = [f"-s{name}={value}" for name, value in settings.items()]
    command = [sys.executable, "-m", "scrapy", *map(str, words), *options]
    done = subprocess.run(command, cwd=cwd, env=ENV, capture_output=True, text=True, timeout=120)
    assert "Traceback" not in done.stderr
    assert done.returncode == code, done.stderr
    return done.stdout + done.stderr
