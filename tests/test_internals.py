"""Fails if the private names that topiccrawl/internals.py uses have moved."""

import asyncio
import inspect
import os

from scrapy import Request
from scrapy.core import engine
from scrapy.downloadermiddlewares import cookies, httpproxy
from scrapy.utils.reactor import CallLaterOnce

from topiccrawl import internals


def test_the_engine_still_has_its_slot():
    async def make_slot():
        return engine._Slot(True, CallLaterOnce(print), None)

    slot = asyncio.run(make_slot())
    assert slot.inprogress == set()
    assert slot.closing is None
    assert callable(slot.nextcall.schedule)
    assert "self._slot = _Slot(" in inspect.getsource(engine.ExecutionEngine)


def test_cookies_use_the_offline_suffix_list():
    assert "_split_domain(" in inspect.getsource(cookies._is_public_domain)
    internals.keep_cookies_offline()
    assert not cookies._split_domain.suffix_list_urls
    assert cookies._is_public_domain("com.cn")


def test_the_proxy_middleware_asks_once_for_each_host(monkeypatch):
    monkeypatch.setattr(os, "environ", {"http_proxy": "http://proxy.test:3128", "no_proxy": "near.test"})
    monkeypatch.setattr(httpproxy, "proxy_bypass", httpproxy.proxy_bypass)
    internals.remember_proxy_exceptions()
    middleware, requests = httpproxy.HttpProxyMiddleware(), [Request(f"http://{h}.test/") for h in ("near", "far") * 2]
    for request in requests:
        middleware.process_request(request)
    assert [request.meta.get("proxy") for request in requests] == [None, "http://proxy.test:3128"] * 2
    assert httpproxy.proxy_bypass.cache_info().hits == 2
