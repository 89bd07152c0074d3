from tests.web import Reply, dull, redirect, relevant


def chain(kinds, anchor="more"):
    return {f"/{n or ''}": kind(n, {f"/{n + 1}": anchor} if n + 1 < len(kinds) else {}) for n, kind in enumerate(kinds)}


def test_depth_limit(serve, either):
    site = serve(chain([relevant] * 5))
    assert either(site, DEPTH_LIMIT=2).reasons["/3"] == "past DEPTH_LIMIT"
    assert site.paths == ["/", "/1", "/2"]


def test_a_tunnel_may_cross_so_many_fruitless_pages(serve, either):
    site = serve(chain([relevant, dull, dull, relevant, dull, dull, dull, relevant]))
    result = either(site, TOPIC_TUNNEL_LIMIT=2)
    assert result.saved == ["/", "/3"]
    assert result.reasons["/7"] == "past TOPIC_TUNNEL_LIMIT"


def test_pagers_and_redirects_add_neither_depth_nor_tunnel(serve, either):
    pages = chain([dull] * 6, anchor="下一页")
    pages |= {"/5": dull(5, ["/moved"]), "/moved": redirect("/goal"), "/goal": relevant("goal")}
    (page,) = either(serve(pages), DEPTH_LIMIT=1, TOPIC_TUNNEL_LIMIT=1).pages
    assert (page["url"].endswith("/goal"), page["depth"]) == (True, 1)


def test_a_better_path_brings_a_skipped_link_back(serve, either):
    pages = {"/": relevant(0, {"/a": "telescope", "/b": "more"}), "/a": dull("a", ["/goal"])}
    site = serve(pages | {"/b": relevant("b", ["/goal"]), "/goal": relevant("goal")})
    assert "/goal" in either(site, TOPIC_TUNNEL_LIMIT=0, CONCURRENT_REQUESTS=1).saved


def test_priority_floor(serve, either):
    site = serve({"/": dull("home", {"/good": "telescope", "/poor": "more"}), "*": dull("any")})
    assert either(site, TOPIC_MIN_PRIORITY=0.2).reasons["/poor"] == "below TOPIC_MIN_PRIORITY"
    assert site.paths == ["/", "/good"]


def test_allowed_domains_hold_for_links_and_redirects(serve, either):
    links = ["http://news.a.test/", "http://b.test/", "http://nota.test/", "/out"]
    pages = {"http://www.a.test/": relevant("home", links), "http://www.a.test/out": redirect("http://c.test/")}
    web = serve(pages | {"*": dull("any")})
    either("http://www.a.test/", proxy=web, allowed_domains="seeds")
    assert {hit.path.split("/")[2] for hit in web.hits} == {"www.a.test", "news.a.test"}


def test_url_rules_read_chinese_as_it_is_typed(serve, either):
    site = serve({"/": relevant("home", ["/jobs/1", "/jobs/登录", "/about"]), "*": dull("any")})
    either(site, topic_file='keywords = ["telescope"]\nallow_urls = ["/jobs/"]\ndeny_urls = ["登录"]')
    assert site.paths == ["/", "/jobs/1"]


def test_links_to_files_and_other_schemes_cost_no_request(serve, either):
    links = ["/a.JPG", "/b.tar.gz?v=2", "/static/app.js", "ftp://127.0.0.1/x", "file:///etc/hosts", "/wiki/Node.js"]
    site = serve({"/": relevant("home", links), "*": dull("any")})
    either(site)
    assert site.paths == ["/", "/wiki/Node.js"]


def test_cap_per_site(serve, either):
    links = [f"http://{host}.test/{n}" for host in ("a", "www.a", "b") for n in range(9)]
    web = serve({"http://seed.test/": relevant("home", links), "*": lambda request: relevant(request.path)})
    either("http://seed.test/", proxy=web, TOPIC_SITE_MAX_PAGES=4)
    assert [sum(f"{host}.test/" in path for path in web.paths) for host in "ab"] == [4, 4]


def test_max_pages_is_exact_with_redirects_retries_and_dead_hosts(serve, either):
    dead = serve({})
    dead.stop()
    links = [f"{dead.url}/{n}" for n in range(3)] + [f"/{kind}{n}" for n in range(20) for kind in "rex"]
    pages = {f"/r{n}": redirect(f"/t{n}") for n in range(20)} | {f"/e{n}": Reply(status=500) for n in range(20)}
    site = serve(pages | {"/": relevant("home", links), "*": lambda request: Reply(relevant(request.path), delay=0.02)})
    result = either(site, max_pages=37, CONCURRENT_REQUESTS_PER_DOMAIN=16, TOPIC_ALLOWED_ADDRESSES="127.0.0.1")
    assert len(site.paths) == 37
    assert "Fetched 37," in result.log
    assert "max_pages is reached" in result.log
