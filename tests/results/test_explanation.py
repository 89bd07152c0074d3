from tests.web import Reply, dull, html, prose, redirect, relevant, scrapy


def test_each_fate_of_a_url_is_explained(serve, crawl):
    links = {"/old": "A telescope", "/dull": "telescope notes", "/a.zip": "file", "/later": "more"}
    site = serve(
        {
            "/": dull(0, links),
            "/old": redirect("/new"),
            "/new": html("Telescope \x1b[2J", prose(1, "telescope")),
            "/dull": dull(2),
            "*": Reply(status=404),
        }
    )
    result = crawl(site, max_pages=4, CONCURRENT_REQUESTS_PER_DOMAIN=1)

    def explain(path):
        return scrapy("explain", result.out, site.url + path)

    saved = explain("/new")
    for expected in (
        "\nSaved.\n",
        f"seed: {site.url}/\n  link “A telescope”, redirected from {site.url}/old",
        "anchor 0.67",
        f"Score {result.pages[0]['score']:.3f}, against a threshold of 0.5",
        "+0.80  a keyword in the title",
    ):
        assert expected in saved
    assert "\x1b" not in saved
    assert "Its target: Saved." in explain("/old")
    assert "Not saved: below the threshold." in explain("/dull/")
    assert "Not fetched: not a link to a page." in explain("/a.zip")
    assert "Waiting, behind about 0 better links." in explain("/later")
    assert "never met" in explain("/unknown")


def test_a_topic_is_tried_on_a_file_and_on_a_url(serve, tmp_path):
    site = serve({"/": redirect("/page"), "/page": dull(0, ["/more"]), "/robots.txt": "User-agent: *\nDisallow: /no"})
    topic, file = tmp_path / "stars.toml", tmp_path / "page.html"
    topic.write_text('keywords = ["望远镜", "telescope"]\nseeds = ["http://seed.invalid/"]', encoding="utf-8")
    file.write_text(html("望远镜", "这台望远镜的口径很大，用望远镜可以看到土星的光环。"), encoding="gbk")
    said = scrapy("explain", topic, file)
    assert said.startswith("It would be saved.")
    assert "Scrapy" not in said
    assert "would not be saved: below" in scrapy("explain", "-a", "keywords=nebula", file)
    assert "would not be saved: below" in scrapy("explain", topic, site.url, DOWNLOAD_DELAY=0)
    assert site.paths == ["/", "/page"]
    assert "forbidden by robots.txt" in scrapy("explain", topic, f"{site.url}/no", code=2, DOWNLOAD_DELAY=0)
    assert "HTTP 404" in scrapy("explain", topic, f"{site.url}/gone", code=2, DOWNLOAD_DELAY=0)
    assert "no file missing.html" in scrapy("explain", topic, "missing.html", code=2)


def test_a_trial_learns_from_the_examples(serve, tmp_path):
    site = serve({"/example": relevant(1)})
    topic, file = tmp_path / "stars.toml", tmp_path / "page.html"
    topic.write_text(f'examples = ["{site.url}/example"]')
    file.write_text(relevant(2))
    assert "Keywords that occur: telescope" in scrapy("explain", topic, file, DOWNLOAD_DELAY=0)
