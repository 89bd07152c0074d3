"""The rules alone. Nothing here connects to anything."""

from ipaddress import ip_address

import pytest

from topiccrawl.network.addresses import AddressRules, is_public

RULES = AddressRules(
    ["http://news.pku.edu.cn/", "http://127.0.0.1:8000/"], ["10.9.0.0/16", "corp.example", "db.test:81"]
)


@pytest.mark.parametrize(
    "address",
    """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 224.0.0.1 198.18.0.1
    ::1 :: fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::""".split(),
)
def test_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    ("name", "port", "address", "allowed"),
    [
        ("any.example", 80, "93.184.216.34", True),
        ("any.example", 80, "10.0.0.1", False),
        ("127.0.0.1", 8000, "127.0.0.1", True),
        ("127.0.0.1", 8001, "127.0.0.1", False),
        ("news.pku.edu.cn", 443, "10.0.0.1", True),
        ("news.pku.edu.cn", 6379, "10.0.0.1", False),
        ("any.example", 80, "10.9.1.1", True),
        ("wiki.corp.example", 8080, "10.0.0.1", True),
        ("notcorp.example", 80, "10.0.0.1", False),
        ("db.test", 81, "10.0.0.1", True),
        ("db.test", 80, "10.0.0.1", False),
        ("any.example", 80, "198.19.0.7", True),
        ("198.19.0.7", 80, "198.19.0.7", False),
    ],
)
def test_allows(name, port, address, allowed):
    assert RULES.allows(name, port, ip_address(address)) == allowed


@pytest.mark.parametrize(
    ("name", "port", "address", "sponsors"),
    [
        ("jwc.pku.edu.cn", 80, "10.0.0.2", ["news.pku.edu.cn"]),
        ("jwc.pku.edu.cn", 6379, "10.0.0.2", []),
        ("jwc.pku.edu.cn", 80, "169.254.169.254", []),
        ("www.thu.edu.cn", 80, "10.0.0.2", []),
    ],
)
def test_a_private_seed_speaks_only_for_its_own_site(name, port, address, sponsors):
    assert RULES.sponsors(name, port, ip_address(address)) == sponsors
