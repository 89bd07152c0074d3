"""In real Chromium."""

import json
import os
import shutil
import socket
from importlib.util import find_spec

import pytest

from tests.web import Reply, html, prose, redirect, relevant

SCRIPT = {"Content-Type": "text/javascript"}
APP = """fetch("/api" + location.pathname).then(reply => reply.json()).then(page => {
    document.title = page.title; document.querySelector("#app").innerHTML = page.html })"""


def shell(script='<script src="/app.js"></script>'):
    return f'<!doctype html><title>App</title><body><nav><a href="/">Home</a></nav><div id="app"></div>{script}'


def writes(markup, before=""):
    return shell(f"<script>{before}; document.querySelector('#app').innerHTML = {json.dumps(markup)}</script>")


def app(*names):
    pages = {"/app.js": Reply(APP, headers=SCRIPT)}
    for name in ("", *names):
        content = relevant(name or "home", [f"/{other}" for other in names])
        pages |= {f"/{name}": shell(), f"/api/{name}": json.dumps({"title": f"Telescope {name}", "html": content})}
    return pages


@pytest.fixture
def chromium():
    if not (shutil.which("chromium") and find_spec("scrapy_playwright")):
        assert not os.environ.get("CI"), "Chromium or the browser extra is missing"
        pytest.skip("needs the browser extra, and chromium on PATH")


def test_without_a_browser_the_summary_says_who_needs_one(serve, crawl):
    result = crawl(serve(app()), env={"PATH": ""})
    assert "need a browser: 127.0.0.1. In the checkout, run: pip install" in result.log
    assert "there is no program /no/chrome" in crawl(serve({}), TOPIC_CHROMIUM="/no/chrome", code=2).log


def test_shells_are_rendered_and_other_pages_are_not(serve, crawl, chromium):
    site = serve(app("a", "b", "plain"))
    site.pages["/plain"] = relevant("plain", extra='<script src="/unneeded.js"></script>')
    assert crawl(site, TOPIC_BROWSER="never").saved == []
    site.hits.clear()
    result = crawl(site)
    assert result.saved == ["/", "/a", "/b", "/plain"]
    assert prose("a", "telescope") in [page["text"] for page in result.pages]
    assert sorted(site.paths) == ["/", "/a", "/api/", "/api/a", "/api/b", "/app.js", "/b", "/plain"]
    assert "need a browser" not in result.log


def test_always_renders_a_page_that_has_some_text(serve, crawl, chromium):
    late = "<script>document.querySelector('article').append('Added by a script.')</script>"
    (page,) = crawl(serve({"/": relevant("home", extra=late)}), TOPIC_BROWSER="always").pages
    assert page["text"].endswith("Added by a script.")


def test_a_page_that_the_budget_cut_short_waits_for_a_resume(serve, crawl, chromium):
    site = serve(app())
    crawl.wait(crawl.start(site, max_pages=2))
    assert site.paths == ["/", "/app.js"]
    assert crawl(site).saved == ["/"]


def test_a_host_whose_shells_stay_empty_is_not_rendered_for_long(serve, crawl, chromium):
    idle = shell("<script>fetch('/ran')</script>")
    site = serve({"/": relevant("home", [f"/{n}" for n in range(8)]), "/ran": "", "*": idle})
    crawl(site, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert (site.paths.count("/ran"), len(site.paths)) == (3, 12)


def test_a_hung_page_costs_only_itself(serve, crawl, chromium):
    pages = {
        "/hung": shell("<script>while (true);</script>"),
        "/polls": writes(relevant(1), "setInterval(() => fetch('/tick'), 20)"),
    }
    site = serve(
        {"/": html("Home", prose(0), [*pages, "/late"]), **pages, "/late": Reply(writes(relevant(2)), delay=2)}
    )
    result = crawl(site, DOWNLOAD_TIMEOUT=12)
    assert (result.saved, result.reasons["/hung"]) == (["/late", "/polls"], "could not be analysed")
    assert site.paths.count("/tick") <= 5


def test_a_gbk_page_and_its_script_have_the_right_text(serve, crawl, chromium):
    text = "朱镕基视察了天文台，并且参观了新建成的望远镜。这台望远镜的口径是两米，由国内的工厂制造。"
    script = f"document.querySelector('#app').innerHTML = '<p>{text}</p>'".encode("gb18030")
    page = shell().replace("App", "天文台的望远镜落成典礼").encode("gb18030")
    (saved,) = crawl(serve({"/": page, "/app.js": Reply(script, headers=SCRIPT)}), keywords="望远镜").pages
    assert (saved["title"], saved["text"]) == ("天文台的望远镜落成典礼", text)


def test_where_a_script_goes_is_a_link(serve, crawl, chromium):
    site = serve({"/": shell("<script>window['loc' + 'ation'] = '/re' + 'al'</script>"), "/real": relevant(1)})
    assert crawl(site).saved == ["/real"]


def test_the_browser_reaches_nothing_that_the_guard_forbids(serve, crawl, chromium):
    neighbour = serve({"*": "secret"})
    with socket.socket(type=socket.SOCK_DGRAM) as udp, socket.create_server(("127.0.0.1", 0)) as tcp:
        udp.bind(("127.0.0.1", 0))
        raw = f"127.0.0.1:{tcp.getsockname()[1]}"
        attempts = f"""const url = "{neighbour.url}/x";
            fetch(url); fetch("/hop"); new Image().src = url; navigator.sendBeacon(url); open(url);
            new EventSource(url); new WebSocket("ws://{raw}");
            new Worker(URL.createObjectURL(new Blob([`new WebSocket("ws://{raw}")`])));
            const rtc = new RTCPeerConnection({{iceServers: [{{urls: "stun:127.0.0.1:{udp.getsockname()[1]}"}},
                {{urls: "turn:{raw}?transport=tcp", username: "a", credential: "b"}}]}});
            rtc.createDataChannel(""); rtc.setLocalDescription()"""
        hints = f'<link rel="preconnect" href="http://{raw}"><link rel="prefetch" href="http://{raw}/">'
        page = writes(relevant(1), attempts) + f'{hints}<script src="{neighbour.url}/s.js"></script>'
        site = serve({"/": page, "/hop": redirect(f"{neighbour.url}/y")})
        assert crawl(site).saved == ["/"]
        assert ("/hop" in site.paths, neighbour.hits) == (True, [])
        for listener, receive in ((udp, lambda: udp.recv(1)), (tcp, tcp.accept)):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_only_a_sites_own_scripts_act_as_the_user(serve, crawl, chromium, tmp_path):
    def calling(name):
        return writes(relevant(name), f"fetch('http://a.test/from-{name}', {{credentials: 'include'}})")

    web = serve({"http://a.test/": calling("home"), "http://stranger.test/": calling("stranger"), "*": ""})
    (tmp_path / "cookies.txt").write_text("a.test\tFALSE\t/\tFALSE\t0\tsid\t1")
    crawl("http://me:pw@a.test/", "http://stranger.test/", proxy=web, cookies=tmp_path / "cookies.txt")
    secrets = {hit.path: hit.headers.keys() & {"Cookie", "Authorization"} for hit in web.hits if "from" in hit.path}
    assert secrets == {"http://a.test/from-home": {"Cookie", "Authorization"}, "http://a.test/from-stranger": set()}


def test_a_script_that_was_fetched_with_the_login_is_not_given_to_another_site(serve, crawl, chromium):
    def me(handler):
        return Reply(f"who = '{'Ann' if 'Authorization' in handler.headers else 'nobody'}'", headers=SCRIPT)

    def greeting(name, links=()):
        page = writes(relevant(name, links)) + "<script>document.querySelector('p').append(` Hello, ${who}.`)</script>"
        return page.replace("<body>", '<body><script src="http://a.test/me.js"></script>', 1)

    pages = {"http://a.test/": greeting("a", ["http://b.test/"]), "http://b.test/": greeting("b")}
    result = crawl("http://me:pw@a.test/", proxy=serve({**pages, "http://a.test/me.js": me}))
    assert [page["text"].split()[-1] for page in result.pages] == ["Ann.", "nobody."]


def test_a_script_that_fails_once_costs_no_page(serve, crawl, chromium):
    replies = iter([Reply(status=429), Reply(APP, headers=SCRIPT)])
    assert crawl(serve(app("a") | {"/app.js": lambda _: next(replies)})).saved == ["/", "/a"]


def test_an_empty_page_may_ask_one_path_many_times(serve, crawl, chromium):
    script = f"""for (let n = 0; n < 7; n++) await fetch('/graphql?q=' + n);
        document.querySelector('#app').innerHTML = {json.dumps(relevant(1))}"""
    assert crawl(serve({"/": shell(f'<script type="module">{script}</script>'), "*": "1"})).saved == ["/"]
