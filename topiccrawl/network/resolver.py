"""The resolver sees the address that is connected to, so the guard's last word is here."""

from ipaddress import ip_address
from typing import Any, ClassVar

from scrapy.exceptions import IgnoreRequest
from scrapy.resolver import CachingThreadedResolver
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred
from twisted.internet.error import DNSLookupError

from topiccrawl.network.addresses import Address, is_public


class PrivateAddressError(IgnoreRequest):
    def __init__(self, name: str, port: int, address: Address) -> None:
        super().__init__(f"{name} is at the private address {address}")
        self.endpoint = name, port


class GuardedResolver(CachingThreadedResolver):
    """Gives a connection a private address only if GuardMiddleware approved that very answer.

    So a name cannot show a public address to the check and a private one to the connection.
    """

    approved: ClassVar[set[tuple[str, Address]]] = set()

    def getHostByName(self, name: str, timeout: Any = ()) -> Deferred[str]:
        return super().getHostByName(name, timeout).addCallback(self._vet, name)

    def _vet(self, answer: str, name: str) -> str:
        address = ip_address(answer)
        if is_public(address) or (name.rstrip("."), address) in self.approved:
            return answer
        raise DNSLookupError(f"{name} changed to the private address {address}")


async def look_up(name: str) -> Address:
    """Unguarded, and through the cache that connections use."""
    from twisted.internet import reactor

    resolver = reactor.resolver
    if isinstance(resolver, GuardedResolver):
        answer = CachingThreadedResolver.getHostByName(resolver, name)
    else:
        answer = resolver.getHostByName(name)
    return ip_address(await maybe_deferred_to_future(answer))
