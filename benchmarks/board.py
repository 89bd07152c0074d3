"""A job board that gains, edits and withdraws postings from one day to the next."""

import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from zlib import crc32

from generated import KEYWORDS, vocabulary

CATEGORIES, A_PAGE, LATEST = 12, 20, 5
RELEVANT_SHARES = [0.8, 0.5, 0.3, 0.1, *[0.02] * 8]  # by category
WORDS = vocabulary(0)[:3000]


@dataclass
class Posting:
    number: int
    category: int
    relevant: bool
    edition: int = 0
    withdrawn: bool = False

    @property
    def title(self) -> str:
        """Half of the relevant ones say so."""
        words = Random(self.number).choices(WORDS, k=5)
        return " ".join(words + KEYWORDS[:1] * (self.relevant and self.number % 2))


class Board(ThreadingHTTPServer):
    """Each category has a paged list. Every page shows the latest postings, a clock and an advert."""

    def __init__(self, postings: int, *, newest_first: bool, etags: bool, seed: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.newest_first, self.etags = f"http://127.0.0.1:{self.server_port}", newest_first, etags
        self.postings: list[Posting] = []
        self.requests, self._random = 0, Random(seed)
        self.add(postings)
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def add(self, count: int) -> list[Posting]:
        for category in self._random.choices(range(CATEGORIES), k=count):
            is_relevant = self._random.random() < RELEVANT_SHARES[category]
            self.postings.append(Posting(len(self.postings), category, is_relevant))
        return self.postings[len(self.postings) - count :]

    def edit_and_withdraw(self, count: int) -> None:
        for posting in self._random.sample(self.postings, count):
            posting.edition += 1
        for posting in self._random.sample(self.postings, count):
            posting.withdrawn = True

    def content(self, path: str) -> tuple[str, str] | None:
        """The title, and the markup below it."""
        match path.strip("/").split("/"):
            case [""]:
                return "Jobs", "<p>Welcome to the board, which has new jobs every day.</p>"
            case ["job", number] if not (posting := self.postings[int(number)]).withdrawn:
                random = Random(f"{number} {posting.edition}")
                lines = (" ".join(random.choices(WORDS, k=30) + KEYWORDS[:2] * posting.relevant) for _ in range(5))
                return posting.title, "".join(f"<p>{line}.</p>" for line in lines)
            case ["category", category, *page]:
                return f"Category {category}", self._list(int(category), int(page[0]) if page else 1)
        return None

    def frame(self, title: str, content: str) -> str:
        menu = "".join(f'<a href="/category/{n}">{WORDS[n]}</a> ' for n in range(CATEGORIES))
        ticking = f'<p>Server time: {self.requests % 24}:{self.requests % 60:02}</p><div class="ad">'
        return (
            f"<title>{title}</title><nav>{menu}</nav><article><h1>{title}</h1>{content}{ticking}"
            f"Buy {WORDS[self.requests % 999]}.</div></article><aside>{_teasers(self.postings[-LATEST:])}</aside>"
        )

    def _list(self, category: int, page: int) -> str:
        listed = [posting for posting in self.postings if posting.category == category and not posting.withdrawn]
        shown = (listed[::-1] if self.newest_first else listed)[(page - 1) * A_PAGE : page * A_PAGE]
        near = range(max(page - 2, 1), min(page + 2, -(-len(listed) // A_PAGE)) + 1)
        pager = "".join(f'<a href="/category/{category}/{n}">Page {n}</a> ' for n in near if n != page)
        return f"{_teasers(shown)}<nav>{pager}</nav>"


def _teasers(postings: list[Posting]) -> str:
    items = (f'<li><a href="/job/{posting.number}">{posting.title}</a></li>' for posting in postings)
    return f"<ul>{''.join(items)}</ul>"


class _Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    server: Board

    def do_GET(self) -> None:
        board = self.server
        board.requests += self.path != "/robots.txt"
        content = board.content(self.path)
        etag = f'"{crc32(repr(content).encode())}"'
        status = 404 if not content else 304 if self.headers["If-None-Match"] == etag else 200
        body = board.frame(*content).encode() if content and status == 200 else b""
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **({"ETag": etag} if board.etags else {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: object) -> None:
        pass
