import ssl
import warnings
from datetime import datetime

import pytest
import trustme

from tests.web import relevant

AUTHORITY = trustme.CA(key_type=trustme.KeyType.RSA)


def context(authority=AUTHORITY, name="127.0.0.1", obsolete=False, **dates):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name, key_type=trustme.KeyType.RSA, **dates).configure_cert(tls)
    if obsolete:
        tls.set_ciphers("ALL:@SECLEVEL=0")
        with warnings.catch_warnings(action="ignore"):
            tls.minimum_version = tls.maximum_version = ssl.TLSVersion.TLSv1
    return tls


@pytest.fixture
def trust(tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "ca.pem")
    return {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}


def test_a_good_certificate_is_accepted(serve, crawl, trust):
    assert crawl(serve({"/": relevant("home")}, tls=context()), env=trust).saved == ["/"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"authority": trustme.CA()}, "not from a trusted authority"),
        ({"not_before": datetime(2001, 1, 1), "not_after": datetime(2002, 1, 1)}, "expired"),
        ({"name": "other.test"}, "for another name"),
        ({"obsolete": True}, "TLS is obsolete"),
    ],
)
def test_a_bad_one_is_refused_with_its_cause_until_the_host_is_excepted(serve, crawl, trust, fault, cause):
    site = serve({"/": relevant("home")}, tls=context(**fault))
    log = crawl(site, env=trust, TOPIC_INSECURE_HOSTS="other.test", code=1).log
    assert cause in log
    assert "TOPIC_INSECURE_HOSTS" in log
    assert not site.hits
    assert crawl(site, env=trust, TOPIC_INSECURE_HOSTS="127.0.0.1").saved == ["/"]
