"""Which addresses a stranger's link may lead to. Pure rules: nothing here resolves a name or connects."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

from tldextract import TLDExtract

Address = IPv4Address | IPv6Address

WEB_PORTS = {"http": 80, "https": 443}
# Some desktop proxies answer every name from this range, and route it themselves.
FAKE_ADDRESSES = IPv4Network("198.18.0.0/15")
_CARRIES_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::/96"))

split_domain = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
"""With the list of suffixes that tldextract ships, so that it downloads none."""


@lru_cache(maxsize=2**14)
def literal(name: str) -> Address | None:
    try:
        return ip_address(name.strip("[]"))
    except ValueError:
        return None


@lru_cache(maxsize=2**14)
def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        carried = IPv4Address(int(address) % 2**32) if any(address in net for net in _CARRIES_IPV4) else None
        if inner := address.ipv4_mapped or address.sixtofour or carried:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not address.is_multicast


def endpoint(url: str) -> tuple[str, int]:
    parts = urlsplit(url if "://" in url else f"http://{url}")
    return (parts.hostname or "").rstrip("."), parts.port or WEB_PORTS.get(parts.scheme, 80)


def organisation(name: str) -> str:
    """The domain that was registered: pku.edu.cn for jwc.pku.edu.cn, and corp.internal for wiki.corp.internal."""
    return split_domain(name).top_domain_under_public_suffix or ".".join(name.split(".")[-2:])


class AddressRules:
    def __init__(self, seeds: Iterable[str], allowed: Iterable[str]) -> None:
        """`allowed` holds networks, hosts, and hosts with a port. Raises ValueError for anything else."""
        self._ports: defaultdict[str, tuple[int, ...]] = defaultdict(tuple)  # there may be a million
        for name, port in map(endpoint, {"/".join(seed.split("/", 3)[:3]) for seed in seeds}):
            self._ports[name] += tuple(WEB_PORTS.values()) if port in WEB_PORTS.values() else (port,)
        self._seed_names = list(self._ports)
        self._networks = []
        self._names = set()
        for entry in allowed:
            if literal(entry) or ("/" in entry and "://" not in entry):
                self._networks.append(ip_network(entry.strip("[]"), strict=False))
            elif ":" in entry:
                name, port = endpoint(entry)
                self._ports[name] += (port,)
            else:
                self._names.add(entry.lower().lstrip("*."))

    def allows(self, name: str, port: int, address: Address) -> bool:
        """Whether `name` may be reached at the `address` that it resolved to."""
        return (
            is_public(address)
            or port in self._ports.get(name, ())
            or any(address in network for network in self._networks)
            or any(f".{name}".endswith(f".{allowed}") for allowed in self._names)
            or (address in FAKE_ADDRESSES and not literal(name))
        )

    def sponsors(self, name: str, port: int, address: Address) -> list[str]:
        """The seeds' hosts that open their network to this neighbour, if they resolve privately themselves."""
        if literal(name) or address.is_link_local:
            return []
        home = organisation(name)
        relatives = (
            seed
            for seed in self._seed_names
            if f".{name}".endswith(f".{seed}") or (seed.endswith(home) and organisation(seed) == home)
        )
        is_web = port in WEB_PORTS.values() and not address.is_loopback
        return [seed for seed in relatives if is_web or port in self._ports[seed]]


def are_strangers(*urls: str) -> bool:
    """They belong to different organisations."""
    names = {endpoint(url)[0] for url in urls}
    return len({name if literal(name) else organisation(name) for name in names}) > 1
