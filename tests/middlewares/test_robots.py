from tests.web import dull, relevant


def test_forbidden_links_are_not_fetched(serve, crawl):
    robots = "User-agent: topiccrawl\nDisallow: /private\n\nUser-agent: *\nDisallow: /"
    site = serve({"/robots.txt": robots, "/": relevant("home", ["/private/a", "/open"]), "*": dull("any")})
    assert crawl(site).reasons["/private/a"] == "forbidden by robots.txt"
    assert [hit.path for hit in site.hits] == ["/robots.txt", "/", "/open"]


def test_robots_txt_can_be_turned_off(serve, crawl):
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /", "/": relevant("home")})
    assert crawl(site, ROBOTSTXT_OBEY=False).saved == ["/"]
