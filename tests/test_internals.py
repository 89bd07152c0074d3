"""Fails if the private names that topiccrawl/internals.py uses have moved."""

import asyncio
import inspect

from scrapy.core import engine
from scrapy.downloadermiddlewares import cookies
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
