import pytest

from tests.web import Reply, html, redirect, relevant, tree
from topiccrawl.errors import UserError
from topiccrawl.logins.doors import is_logout
from topiccrawl.topic_input import read_job

HEADER = "# Netscape HTTP Cookie File\n"
WALL = html("Sign in", "Please log in to continue.")


def cookie(domain, value, expires=0, subdomains="FALSE", secure="FALSE"):
    return f"{domain}\t{subdomains}\t/\t{secure}\t{expires}\tsid\t{value}\n"


def sent(web, header):
    return {hit.path: hit.headers.get(header) for hit in web.hits if not hit.path.endswith("robots.txt")}


def test_cookies_go_only_to_their_host(serve, crawl, tmp_path):
    others = ["http://sub.a.test/", "http://mail.test/", "http://www.b.test/", "http://c.test/"]
    web = serve({"http://a.test/": relevant("home", [*others[:3], "/out"]), "*": relevant("other")})
    web.pages["http://a.test/out"] = redirect(others[3])
    lines = [cookie("#HttpOnly_a.test", "own-secret"), cookie("mail.test", "mail"), cookie(".b.test", "b", 0, "TRUE")]
    (tmp_path / "cookies.txt").write_text(HEADER + "".join(lines))
    topic = 'keywords = ["telescope"]\ncookies = "cookies.txt"'
    result = crawl("http://a.test/", "http://b.test/", topic_file=topic, proxy=web, LOG_LEVEL="DEBUG")
    assert {url: value for url, value in sent(web, "Cookie").items() if value} == {
        **dict.fromkeys(["http://a.test/", "http://a.test/out"], "sid=own-secret"),
        **dict.fromkeys(["http://b.test/", "http://www.b.test/"], "sid=b"),
    }
    assert set(others) < set(web.paths)
    assert "own-secret" not in result.log
    assert not any(b"own-secret" in file.read_bytes() for file in result.out.iterdir())


def test_headers_go_only_to_their_host(serve, crawl):
    pages = {"http://a.test/": relevant("home", ["/out", "http://sub.a.test/"]), "*": relevant("other")}
    web = serve(pages | {"http://a.test/out": redirect("http://b.test/")})
    topic = (
        'keywords = ["telescope"]\n[headers."a.test"]\nAuthorization = "Bearer token"\nCookie = "sid=1"\nSec-Key = 7'
    )
    assert "Bearer" not in crawl("http://a.test/", topic_file=topic, proxy=web, LOG_LEVEL="DEBUG").log
    for name, value in {"Authorization": "Bearer token", "Cookie": "sid=1", "Sec-Key": "7"}.items():
        assert sent(web, name) == {
            **dict.fromkeys(["http://a.test/", "http://a.test/out"], value),
            **dict.fromkeys(["http://sub.a.test/", "http://b.test/"]),
        }


@pytest.mark.parametrize(
    "refusal",
    [Reply(status=401), Reply(status=403), Reply(WALL), redirect("/login?next=/"), redirect("/gate")],
    ids=["401", "403", "wall", "login URL", "any URL"],
)
def test_an_expired_login_is_reported_and_its_links_wait(serve, crawl, tmp_path, refusal):
    pages, allowance = tree(40), {"sid=old": 8, "sid=new": 1000}

    def answer(request):
        allowance[session := request.headers["Cookie"]] -= 1
        return pages[request.path] if allowance[session] >= 0 else refusal

    site = serve({"*": answer, "/gate": WALL, "/login?next=/": WALL})
    (file := tmp_path / "cookies.txt").write_text(cookie("127.0.0.1", "old"))
    result = crawl(site, cookies=file)
    assert "The login has expired, or is refused, at 127.0.0.1" in result.log
    assert len(result.pages) == 8
    assert len(site.paths) <= 8 + 12
    file.write_text(cookie("127.0.0.1", "new"))
    result = crawl(site, cookies=file)
    assert result.saved == sorted(pages)
    assert "has expired" not in result.log


def test_pages_that_were_refused_are_fetched_once_there_is_a_login(serve, crawl):
    def members(request):
        return relevant("members") if request.headers["Authorization"] else Reply(status=401)

    site = serve({"/": relevant("home", ["/members"]), "/members": members})
    assert crawl(site).saved == ["/"]
    assert crawl(site, HTTPAUTH_USER="me", HTTPAUTH_PASS="pw", HTTPAUTH_DOMAIN=site.url[7:]).saved == ["/", "/members"]


def test_logout_links_are_not_followed(serve, crawl):
    links = {
        "/member.php?mod=logging&action=logout&hash=1": "x",
        "/bye": "退出登录",
        "/hop": "more",
        "/ok": "企业注销指南",
    }
    site = serve({"/": relevant("home", links), "/hop": redirect("/accounts/sign_out"), "/ok": relevant("ok")})
    crawl(site)
    assert sorted(site.paths) == ["/", "/hop", "/ok"]


@pytest.mark.parametrize(
    "path",
    [
        "/logout",
        "/user/LogOut.aspx",
        "/sign-out/?next=/",
        "/?logout=1",
        "/a!logoff.do",
        "/?title=Special:UserLogout",
        "/customer-logout/?n=1",
        "/?r=site%2Flogout",
        "/logout/3fa9",
    ],
)
def test_logout_urls_are_known(path):
    assert is_logout(f"https://a.test{path}")
    assert not is_logout("https://logout.test/blog/how-to-logout-safely", "How to log out")


def read_cookies(tmp_path, content):
    (file := tmp_path / "cookies.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_job({"keywords": "x", "seeds": "https://www.a.test/", "cookies": str(file)}).topic.cookies


CLEAN = HEADER + cookie(".a.test", "x y=", 4102444800, "TRUE", "TRUE") + cookie("www.a.test", "")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.removeprefix(HEADER).encode("utf-8-sig"),
        CLEAN.replace("\t", "    "),
        CLEAN.replace("\t\n", "\n\n").replace("TRUE", "true"),
        CLEAN.replace("4102444800", "4102444800.25").replace("\t0\t", "\t\t"),
    ],
)
def test_a_cookies_file_as_editors_save_it(tmp_path, saved):
    clean = read_cookies(tmp_path, CLEAN)
    assert [(cookie.expires, cookie.value.get_secret_value()) for cookie in clean] == [(4102444800, "x y="), (None, "")]
    assert read_cookies(tmp_path, saved) == clean


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"name": "sid", "value": "secret"}]', "is JSON"),
        (f"{HEADER}sid=secret; a=b", "line 2"),
        (cookie("www.a.test", "secret", "4.1E+09"), "line 1"),
        (HEADER, "holds no cookie"),
        (cookie("other.test", "secret"), "none is for a seed's host"),
        (cookie("www.a.test", "secret", 1000), "have expired"),
    ],
)
def test_a_useless_cookies_file_is_refused_without_showing_it(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause) as error:
        read_cookies(tmp_path, content)
    assert "secret" not in str(error.value)


@pytest.mark.parametrize(
    "table",
    ['[headers]\nKey = "secret"', '[headers.a.test]\nKey = "secret"', '[headers."a.test"]\nKey = "secret\\nX: 1"'],
)
def test_bad_headers_are_refused_without_showing_them(tmp_path, table):
    (file := tmp_path / "t.toml").write_text(f'keywords = ["x"]\nseeds = ["a.test"]\n{table}')
    with pytest.raises(UserError, match="headers: ") as error:
        read_job({"topic": str(file)})
    assert "secret" not in str(error.value).removeprefix(str(file))


def test_an_expired_login_is_noticed_on_a_host_that_is_named_like_a_login_page(serve, crawl):
    web = serve({"http://cas.test/": relevant(0, [f"/{n}" for n in range(6)]), "*": Reply(status=401)})
    assert "The login to http://cas.test has expired" in crawl("http://me:pw@cas.test/", proxy=web).log


def test_a_header_for_a_bare_host_goes_to_the_port_of_its_seed(serve, crawl):
    site = serve({"/": relevant(0)})
    crawl(site, topic_file='keywords = ["telescope"]\n[headers."127.0.0.1"]\nX-Key = "1"')
    assert site.hits[-1].headers["X-Key"] == "1"
