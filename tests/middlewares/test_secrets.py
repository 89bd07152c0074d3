from base64 import b64encode

from tests.web import Reply, redirect, relevant

SECRETS = ["pw-in-url", b64encode(b"me:pw-in-url").decode(), "api-key", "session-cookie", "pw-in-setting"]


def test_secrets_go_to_their_host_and_nowhere_else(serve, crawl):
    home = Reply(relevant("home", ["/out", "/in", "http://b.test/"]), headers={"Set-Cookie": "s=session-cookie"})
    pages = {"http://a.test/": home, "http://a.test/out": redirect("http://c.test/")}
    web = serve(pages | {"*": lambda request: relevant(request.path)})
    settings = {
        "DEFAULT_REQUEST_HEADERS": '{"X-Key": "api-key"}',
        "HTTPAUTH_PASS": "pw-in-setting",
        "HTTPAUTH_DOMAIN": "z.test",
    }
    result = crawl("http://me:pw-in-url@a.test/", proxy=web, LOG_LEVEL="DEBUG", **settings)
    own = next(str(hit.headers) for hit in web.hits if hit.path == "http://a.test/in")
    assert all(secret in own for secret in SECRETS[1:4])
    others = [hit for hit in web.hits if "a.test" not in hit.path]
    public = f"{others} {result.log} {result.pages}"
    assert (len(others), [secret for secret in SECRETS if secret in public]) == (4, [])


def test_a_requests_own_headers_do_not_follow_a_redirect_away(serve, crawl):
    web = serve({"http://a.test/": relevant("home"), "http://a.test/api": redirect("http://b.test/"), "*": "fetched"})
    crawl("http://a.test/", proxy=web, spider="own", SPIDER_MODULES="tests.own_spider")
    assert {hit.path for hit in web.hits if "X-Token" in hit.headers} == {"http://a.test/api"}
    assert "http://b.test/" in web.paths


def test_a_bad_seed_is_shown_without_its_password(crawl):
    assert "pw-in-url" not in crawl("http://me:pw-in-url@bad host/", code=2).log
