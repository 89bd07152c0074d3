"""Keeps strangers' links out of the user's own network."""

from contextlib import suppress
from ipaddress import IPv4Address

from scrapy import Request
from scrapy.exceptions import CannotResolveHostError
from twisted.internet.error import DNSLookupError, TimeoutError

from topiccrawl.component import Component, is_foreign, visit_of
from topiccrawl.network.addresses import FAKE_ADDRESSES, Address, endpoint, is_public, literal
from topiccrawl.network.resolver import GuardedResolver, PrivateAddressError, look_up
from topiccrawl.reasons import Reason
from topiccrawl.urls import resolve


class GuardMiddleware(Component):
    """Comes after HttpProxyMiddleware, and checks every request: links, redirects and robots.txt."""

    async def process_request(self, request: Request) -> None:
        name, port = endpoint(request.url)
        if proxy := request.meta.get("proxy"):
            proxy_name, _ = endpoint(proxy)
            GuardedResolver.approved.add((proxy_name, await _address_of(proxy_name)))
            name, _ = endpoint(resolve(request.url) or request.url)  # 0x7f.1 is an address too
            address = IPv4Address("127.0.0.1") if f".{name}".endswith(".localhost") else literal(name)
        else:
            address = await _address_of(name)
        if address is None or is_public(address):
            return
        if await self._allows(name, port, address) and (address in FAKE_ADDRESSES or not is_foreign(request)):
            GuardedResolver.approved.add((name, address))
            return
        if visit := visit_of(request):
            self.crawl.skip(visit, Reason.PRIVATE)
        raise PrivateAddressError(name, port, address)

    async def _allows(self, name: str, port: int, address: Address) -> bool:
        rules = self.crawl.addresses
        if rules.allows(name, port, address):
            return True
        for seed in rules.sponsors(name, port, address):
            with suppress(CannotResolveHostError):
                if not is_public(seed_address := await _address_of(seed)) and seed_address not in FAKE_ADDRESSES:
                    return True
        return False


async def _address_of(name: str) -> Address:
    try:
        return literal(name) or await look_up(name)
    except (DNSLookupError, TimeoutError, UnicodeError) as error:
        raise CannotResolveHostError(name) from error
