"""A search page, a JSON API and an Atom feed. It answers only GET, and changes no crawl."""

import logging
import socket
from collections.abc import Sequence
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from pathlib import Path
from sqlite3 import DatabaseError
from threading import Thread
from time import sleep
from typing import Any
from urllib.parse import parse_qsl, urlencode

import orjson
from pydantic import ValidationError

from topiccrawl.errors import UserError, first_fault
from topiccrawl.network.addresses import literal
from topiccrawl.recording import timestamp
from topiccrawl.results.rendering import render
from topiccrawl.search.engine import Engine, Results
from topiccrawl.search.query import MAX_RESULTS, Search

logger = logging.getLogger(__name__)

REFRESH = 5  # seconds between looks for new pages
FEED_SIZE = 50
_TYPES = {"/": "text/html", "/api": "application/json", "/feed": "application/atom+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Server(ThreadingHTTPServer):
    def __init__(self, folders: Sequence[Path], host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except (OSError, OverflowError) as error:
            raise UserError(f"cannot listen on {host}, port {port}: {error}. Choose with --host and --port") from None
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}/"
        self.is_local = ip_address(self.socket.getsockname()[0]).is_loopback
        self.engine = Engine(folders)
        Thread(target=self._follow, args=(folders,), daemon=True).start()

    def _follow(self, folders: Sequence[Path]) -> None:
        while True:
            sleep(REFRESH)
            try:
                if self.engine.is_outdated():
                    self.engine = Engine(folders)
            except (UserError, DatabaseError) as error:
                logger.warning("New pages are not shown: %s", error)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        path, _, query = self.path.encode("latin-1").decode(errors="replace").partition("?")
        if not self._is_addressed():
            return self.send_error(HTTPStatus.FORBIDDEN, "Use localhost or the server's address")
        if path not in _TYPES:
            return self.send_error(HTTPStatus.NOT_FOUND)
        typed = {name: value for name, value in parse_qsl(query) if name in Search.model_fields}
        try:
            search = Search.model_validate({"sort": "newest", "size": FEED_SIZE, **typed} if path == "/feed" else typed)
            results = self.server.engine.search(search)
        except (ValidationError, UserError) as error:
            message = first_fault(error) if isinstance(error, ValidationError) else str(error)
            if path != "/":
                return self._send(HTTPStatus.BAD_REQUEST, "/api", orjson.dumps({"error": message}))
            page = self._render("search.html", Search(), Results(0, []), typed, error=message)
            return self._send(HTTPStatus.BAD_REQUEST, path, page)
        if path == "/api":
            return self._send(HTTPStatus.OK, path, _as_json(search, results, typed))
        return self._send(
            HTTPStatus.OK, path, self._render("search.html" if path == "/" else "feed.xml", search, results, typed)
        )

    def log_message(self, format: str, *args: Any) -> None:
        logger.debug(format, *args)

    def _is_addressed(self) -> bool:
        """Another site's page could otherwise read a server on loopback, by pointing its own name at it."""
        name = self.headers.get("Host", "").lower().rsplit(":", 1)[0].strip("[]")
        return not self.server.is_local or name == "localhost" or literal(name) is not None

    def _render(self, template: str, search: Search, results: Results, typed: dict[str, str], error: str = "") -> bytes:
        def link(path: str, **changes: object) -> str:
            return _link(path, typed, **changes)

        return render(
            template,
            engine=self.server.engine,
            search=search,
            results=results,
            typed=typed,
            error=error,
            link=link,
            has_next=_has_next(search, results),
            base=f"http://{self.headers.get('Host', '')}",
            now=timestamp(),
        )

    def _send(self, status: HTTPStatus, path: str, body: bytes) -> None:
        self.send_response(status)
        for name, value in {
            "Content-Type": f"{_TYPES[path]}; charset=utf-8",
            "Content-Length": len(body),
            **_HEADERS,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)


def _as_json(search: Search, results: Results, typed: dict[str, str]) -> bytes:
    hits = [
        {
            **{name: value for name, value in hit.page.line.items() if name not in ("text", "html")},
            "crawl": hit.crawl,
            "gone": hit.gone,
            "snippet": [piece._asdict() for piece in hit.snippet],
        }
        for hit in results.hits
    ]
    following = _link("/api", typed, page=search.page + 1) if _has_next(search, results) else None
    return orjson.dumps({"total": results.total, "page": search.page, "next": following, "results": hits})


def _has_next(search: Search, results: Results) -> bool:
    return search.page * search.size < min(results.total, MAX_RESULTS - search.size + 1)


def _link(path: str, typed: dict[str, str], **changes: object) -> str:
    query = urlencode({name: value for name, value in {**typed, **changes}.items() if value})
    return f"{path}?{query}" if query else path
