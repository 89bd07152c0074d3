"""A web of any size on loopback, made up page by page, and served as a proxy for every host under .test."""

import asyncio
import re
import threading
from itertools import accumulate, product
from random import Random
from time import monotonic

from topiccrawl.text.chinese import idf_table

KEYWORDS = ["telescope", "nebula", "望远镜", "星云"]
PAGES_A_HOST = 10**6
LINKS, PARAGRAPHS, WORDS = 24, 8, 50  # a page has this many links to other articles, and paragraphs of this many words
RELEVANT = 3  # one page in this many

_CHINESE = sorted((word for word in idf_table() if len(word) == 2), key=idf_table().__getitem__)
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfklmprst", "aeiou")]
_ENGLISH = Random(0).sample(["".join(word) for word in product(_SYLLABLES, repeat=3)], len(_CHINESE))
_ZIPF = list(accumulate(1 / rank for rank in range(10, len(_ENGLISH) + 10)))
_TARGET = re.compile(rb"GET http://host(\d+)\.test/(?:news/(\d+)\.html)? ")


def url(host: int, number: int = 0) -> str:
    return f"http://host{host}.test/news/{number}.html"


def vocabulary(host: int) -> list[str]:
    """The most frequent word first."""
    return _CHINESE if host % 2 else _ENGLISH


def is_relevant(host: int, number: int, fertile: int = 1) -> bool:
    """One host in `fertile` has the topic."""
    return host % fertile == 0 and number % RELEVANT == 0


def page(host: int, number: int, hosts: int, fertile: int = 1) -> str:
    """Every other host is in Chinese. Most links stay on their host, and a quarter of the relevant ones say so."""
    random = Random(host * PAGES_A_HOST + number)
    known = vocabulary(host)
    space, stop, keywords = ("", "。", KEYWORDS[2:]) if host % 2 else (" ", ".", KEYWORDS[:2])

    def words(count: int, on_topic: bool) -> str:
        return space.join(random.choices(known, cum_weights=_ZIPF, k=count) + keywords * on_topic)

    def link() -> str:
        target, home = random.randrange(PAGES_A_HOST), host if random.random() < 0.8 else random.randrange(hosts)
        is_told = target % 4 == 0 and is_relevant(home, target, fertile)
        return f'<li><a href="{url(home, target)}">{words(5, is_told)}</a></li>'

    on_topic = is_relevant(host, number, fertile)
    title = words(6, on_topic)
    menu = "".join(f'<a href="{url(host, n)}">{known[n]}</a> ' for n in range(12))
    text = "".join(f"<p>{words(WORDS, on_topic)}{stop}</p>" for _ in range(PARAGRAPHS))
    return (
        f"<html><head><title>{title}</title></head><body><nav>{menu}</nav><article><h1>{title}</h1>{text}</article>"
        f"<aside><ul>{''.join(link() for _ in range(LINKS))}</ul></aside></body></html>"
    )


class Web:
    """`answered` holds the time of each page that was sent. The first `stalled` hosts never send one."""

    def __init__(self, hosts: int, latency: float = 0.0, stalled: int = 0, fertile: int = 1) -> None:
        self.fertile = fertile
        self.pages: list[tuple[int, int]] = []  # the host and the number of each that was sent
        self.hosts, self._latency, self._stalled = hosts, latency, stalled
        self.asked: list[float] = []
        self.answered: list[float] = []
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=1024))
        self.proxy = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            while True:
                target = _TARGET.match(await reader.readuntil(b"\r\n\r\n"))
                self.asked.append(monotonic())
                if target and int(target[1]) < self._stalled:
                    continue
                await asyncio.sleep(self._latency)
                self.pages += [(int(target[1]), int(target[2] or 0))] if target else []
                body = page(*self.pages[-1], self.hosts, self.fertile).encode() if target else b""
                head = f"HTTP/1.1 {'200 OK' if target else '404 Not Found'}\r\nContent-Length: {len(body)}\r\n"
                writer.write(f"{head}Content-Type: text/html; charset=utf-8\r\n\r\n".encode() + body)
                self.answered += [monotonic()] * bool(target)
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()
