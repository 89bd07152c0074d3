"""The only module that touches Scrapy's private names. tests/test_internals.py fails if they move."""

from functools import lru_cache
from types import SimpleNamespace
from urllib.request import proxy_bypass

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.core.engine import ExecutionEngine
from scrapy.downloadermiddlewares import cookies, httpproxy

from topiccrawl.network.addresses import split_domain


def wake(engine: ExecutionEngine) -> None:
    """Have the engine ask the scheduler again, which it otherwise does only after a download or every 5 seconds."""
    if engine._slot:
        engine._slot.nextcall.schedule()


def in_progress(engine: ExecutionEngine) -> set[Request]:
    """The requests whose download, callback or pipelines have not ended."""
    return engine._slot.inprogress if engine._slot else set()


def is_closing(engine: ExecutionEngine) -> bool:
    """It has been told to stop, and waits for the requests in progress."""
    return not engine._slot or engine._slot.closing is not None


def keep_cookies_offline() -> None:
    """Use tldextract's own copy of the public suffix list. The first cookie would download it, and block the crawl."""
    cookies._split_domain = split_domain


def remember_proxy_exceptions() -> None:
    """For each request, Python would read the whole environment again, and on macOS the system's settings."""
    vars(httpproxy)["proxy_bypass"] = lru_cache(2**14)(proxy_bypass)


def accept_any_cipher(handler: HTTP11DownloadHandler) -> None:
    """TLS 1.0 needs OpenSSL's lowest security level, which is lost from a setting when Twisted expands the list."""
    ciphers = (SimpleNamespace(fullName="ALL:@SECLEVEL=0"),)
    handler._contextFactory.tls_ciphers = SimpleNamespace(selectCiphers=lambda _: ciphers)  # type: ignore[attr-defined]
