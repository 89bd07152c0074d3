"""What real sites do to crawlers, each kind in several spellings."""

import calendar
from datetime import date, timedelta
from urllib.parse import parse_qs, quote, urlsplit

from tests.web import Reply, anchors, dull, html, prose, redirect, relevant

ZH = "朱镕基在书裏写到望远镜的故事。这台望远镜放在山顶的天文台，每天晚上都有学生来观测星空。"
TW = "這本書裏寫到望遠鏡的故事。這台望遠鏡放在山頂的天文台，每天晚上都有學生來觀測星空。"
MENU = {f"/menu{n}": f"telescope {prose(n, sentences=1)[:30]}" for n in range(12)}


def home(pages, **parts):
    return {"/": dull("home", list(pages), **parts), **pages}


def test_the_bytes_decide_the_encoding(serve, crawl):
    cases = {
        "/gbk": (ZH, "gbk", "", ""),
        "/gb18030": (ZH + "𠮷", "gb18030", "gb2312", ""),
        "/big5": (TW, "cp950", "", ""),
        "/big5-as-gbk": (TW, "cp950", "gbk", ""),
        "/utf8-as-gb2312": (ZH, "utf-8", "gb2312", ""),
        "/gbk-as-utf8": (ZH, "gbk", "utf-8", "utf-8"),
        "/gbk-as-latin": (ZH, "gbk", "", "iso-8859-1"),
        "/utf8-as-latin": (ZH, "utf-8", "", "iso-8859-1"),
    }
    pages = {
        path: Reply(
            html(path, text, head=f'<meta charset="{meta}">').encode(encoding),
            headers={"Content-Type": f"text/html; charset={header}"},
        )
        for path, (text, encoding, meta, header) in cases.items()
    }
    pages["/cut"] = Reply(html("/cut", ZH).encode().replace(b"</body>", b"<nav>\xe6\x9c...</nav>"))
    saved = {page["title"]: page["text"] for page in crawl(serve(home(pages)), keywords="望远镜").pages}
    assert saved == {"/cut": ZH} | {path: text for path, (text, *_) in cases.items()}


def test_a_query_is_sent_in_the_encoding_of_its_page(serve, crawl):
    pages = {
        f"/{name}": Reply(html(name, TW, [f"/搜?q=望遠&in={name}"]).encode(name)) for name in ("gbk", "cp950", "utf-8")
    }
    site = serve(home(pages))
    crawl(site)
    assert {f"/%E6%90%9C?q={quote('望遠', encoding=path[1:])}&in={path[1:]}" for path in pages} <= set(site.paths)


def test_keywords_match_in_any_form_and_the_text_stays_as_it_was(serve, crawl):
    wanted = [
        "機器學習",
        "ＰＹＴＨＯＮ",
        "Batteries",
        "招研究生",
        "在树莓派上",
        "熟悉C++开发",
        "会C#的",
        "用.NET做",
        "建5G站",
        "养猫",
    ]
    unwanted = ["研究生命科学", "plain C", "she said", "15GB"]
    pages = {f"/{n}": html(text, f"{text}，{text}，{text}。") for n, text in enumerate(wanted + unwanted)}
    result = crawl(serve(home(pages)), keywords="机器学习,python,battery,研究生,树莓派,C++,C#,.NET,5G,AI,猫")
    assert sorted(page["text"] for page in result.pages) == sorted(f"{text}，{text}，{text}。" for text in wanted)


def test_only_the_notice_is_scored_and_saved(serve, crawl):
    legal = prose("legal", "telescope", 30)
    layouts = [
        f"<div>{anchors(MENU)}</div><div><h1>{{0}}</h1><p>{{1}}</p></div><div>{anchors(MENU)}</div>",
        f'<div class="sidebar"><p>{legal}</p></div><h1>{{0}}</h1><p>{{1}}</p>',
        f"<div><h1>{{0}}</h1><p>{{1}}</p></div><div><p>免责声明：{legal}</p></div>",
        f"<div><p>{legal}</p></div><main><h1>{{0}}</h1><p>{{1}}</p></main>",
        f"<table><tr><td><ul>{anchors(MENU)}</ul></td><td><h2>{{0}}</h2>{{1}}</td></tr></table>",
    ]
    notices = {
        "on": "The telescope is closed on Monday, while the telescope is cleaned.",
        "off": "食堂周一停业一天，请大家相互转告。",
    }
    pages = {
        f"/{kind}{n}": f"<title>Notice {kind}{n}</title>" + layout.format(f"Notice {kind}{n}", notice)
        for kind, notice in notices.items()
        for n, layout in enumerate(layouts)
    }
    result = crawl(serve(home(pages)))
    assert result.saved == [f"/on{n}" for n in range(len(layouts))]
    assert {page["text"] for page in result.pages} == {notices["on"]}


def test_lists_are_followed_and_not_saved(serve, crawl):
    entries = {
        "plain": '<li><a href="{0}">{1}</a> 2025-01-02</li>',
        "teasers": '<div class="post"><h2><a href="{0}">{1}</a></h2><p>A telescope, a good telescope.</p></div>',
        "table": '<tr><td><a href="{0}">{1}</a></td><td>telescope maker</td><td>15k</td></tr>',
    }
    pages = {}
    for name, entry in entries.items():
        body = "".join(entry.format(f"/{name}/{n}", f"The telescope of the {name}, part {n}") for n in range(6))
        body = f"<table>{body}</table>" if name == "table" else f"<div>{body}</div>"
        pages[f"/{name}"] = (
            f"<title>Telescope</title><main><h1>Telescope</h1><p>All about the telescope.</p>{body}</main>"
        )
    result = crawl(serve(home(pages) | {"*": lambda request: relevant(request.path)}))
    assert result.saved == sorted(f"{path}/{n}" for path in pages for n in range(6))
    assert {result.reasons[path] for path in pages} == {"list of links"}


def test_stubs_are_followed_at_no_depth_and_not_saved(serve, crawl):
    stubs = [
        '<frameset><frame src="{}"></frameset>',
        '<iframe src="{}"></iframe>',
        """<meta http-equiv="Refresh" content="0; URL='{}'">Going to the telescope.""",
        '<script>window.location.href = "{}";</script>正在跳转……',
        "<script>location.replace('{}')</script>",
    ]
    pages = {f"/stub{n}": "<title>Telescope</title>" + stub.format(f"/goal{n}") for n, stub in enumerate(stubs)}
    pages["/article"] = relevant("stays", head='<meta http-equiv="refresh" content="5;url=/goal9">')
    result = crawl(serve(home(pages) | {"*": lambda request: relevant(request.path)}), DEPTH_LIMIT=1)
    assert result.saved == ["/article", *(f"/goal{n}" for n in (0, 1, 2, 3, 4, 9))]


def test_links_are_found_wherever_a_browser_would_go(serve, crawl):
    markup = """
        <div onclick="location.href='a'">Clicked</div>
        <a href="javascript:window.open('b','_blank')">Opened</a>
        <a href="javascript:void(0)" onclick="show('c.html')">Shown</a>
        <map><area href="d" alt="Mapped"></map> <iframe src="e" title="Framed"></iframe>
        <a href="f" title="A long headline in full">A long head...</a> <a href="g"><img alt="Pictured"></a>
        <a onclick="location.href='/never' + id">Computed</a>
    """
    site = serve(
        {"/": dull("home", head='<base href="/in/">', extra=markup), "*": lambda request: relevant(request.path)}
    )
    found = {page["url"].split("/in/")[1]: page["anchor_text"] for page in crawl(site).pages}
    texts = ["Clicked", "Opened", "Shown", "Mapped", "Framed", "A long headline in full", "Pictured"]
    assert found == dict(zip(["a", "b", "c.html", "d", "e", "f", "g"], texts, strict=True))


def test_pagers_that_scripts_write(serve, crawl):
    lists = {
        "a": (lambda n: f'createPageHTML(9, {n}, "index", "shtml");', "index_{}.shtml", range(9)),
        "b": (lambda n: f"createPageHTML('page_div',9,{n},'list','html',170);", "list_{}.html", range(1, 10)),
        "c": (
            lambda n: f'var currentPage = {n}; var countPage = 9; go("index" + "_" + i + "." + "htm")',
            "index_{}.htm",
            range(9),
        ),
    }
    pages, firsts = {}, []
    for folder, (script, name, numbers) in lists.items():
        firsts.append(f"/{folder}/")
        for n in numbers:
            path = f"/{folder}/" + ("" if n == numbers[0] else name.format(n))
            pages[path] = dull(path, extra=f"<script>{script(n)}</script>")
    site = serve({"/": dull("home", firsts), **pages})
    crawl(site, DEPTH_LIMIT=1)
    assert sorted(site.paths) == sorted(site.pages)


def test_sessions_and_tracking_make_no_new_page(serve, crawl):
    same = [
        "/p?id=1&b=2",
        "/p;jsessionid=A1?b=2&id=1",
        "/p?id=1&PHPSESSID=x&b=2#top",
        "/p?utm_source=x&spm=1.2&id=1&b=2",
    ]
    site = serve({"/": dull("home", [*same, "/p?id=2&b=2", "/p?sid=7"]), "*": dull("any")})
    crawl(site)
    assert sorted(site.paths) == ["/", "/p?id=1&b=2", "/p?id=2&b=2", "/p?sid=7"]


def test_a_cookie_redirect_works_and_a_loop_ends(serve, crawl):
    def gate(name, via):
        return lambda request: relevant(name) if name in request.headers.get("Cookie", "") else via

    pages = {
        "/self": gate("one", redirect("/self", **{"Set-Cookie": "one=1"})),
        "/round": gate("two", redirect("/set")),
        "/loop": redirect("/loop"),
        "/ping": redirect("/pong"),
        "/grow": redirect("/grow/"),
    }
    others = {"/set": redirect("/round", **{"Set-Cookie": "two=1"}), "/pong": redirect("/ping")}
    site = serve(home(pages) | others | {"*": lambda request: redirect(f"{request.path}x")})
    assert crawl(site).saved == ["/round", "/self"]
    assert len(site.paths) <= 21


def endless(request):
    parts = urlsplit(request.path)
    query = {name: value for name, (value,) in parse_qs(parts.query).items()}
    text = "Telescope events and telescope nights. No telescope event is planned."
    if parts.path == "/calendar":
        day = date.fromisoformat(query.get("day", "2025-01-01"))
        links = {f"/calendar?day={day + timedelta(n)}": f"telescope {n}" for n in (-30, -1, 1, 7, 30)}
        return html(
            f"Telescope, {calendar.month_name[day.month]} {day.day}, {day.year}", f"{day:%A} {day}. {text}", links
        )
    if parts.path == "/shop":
        options = [
            (name, value) for name in ("colour", "size", "make", "sort") for value in ("red", "big", "new", "top")
        ]
        links = {"/shop?" + "&".join(map("=".join, (query | {n: v}).items())): f"telescope {n} {v}" for n, v in options}
        return html(f"Telescope {' '.join(query.values())}", text, links)
    if parts.path.startswith("/deep"):
        return html("Telescope", f"You are in {parts.path}. {text}", {"north/": "telescope", "south/": "telescope"})
    return relevant(request.path)


def test_traps_are_left_for_yielding_nothing_new(serve, crawl):
    links = dict.fromkeys(["/calendar", "/shop", "/deep/"], "telescope") | {f"/real{n}": "more" for n in range(20)}
    site = serve({"/": dull("home", links), "*": endless})
    result = crawl(site)
    assert sum(path.startswith("/real") for path in result.saved) == 20
    assert len(site.paths) < 120
    assert "in a branch that yields nothing new" in result.log


def test_a_long_honest_archive_is_crawled_to_its_end(serve, crawl):
    def page(n):
        links = {f"/post/{n}-{k}": f"Article {n}-{k}" for k in range(3)} | (
            {f"/page/{n + 1}": "Next"} if n < 60 else {}
        )
        return f"<title>Archive</title><h1>Archive</h1><ul>{anchors(links)}</ul>"

    pages = {f"/page/{n}": page(n) for n in range(1, 61)} | {"/post/60-2": relevant("last")}
    site = serve(pages | {"*": lambda request: dull(request.path)})
    assert crawl(f"{site.url}/page/1").saved == ["/post/60-2"]
    assert len(site.paths) == 240


def test_missing_pages_and_walls_are_neither_saved_nor_expanded(serve, crawl):
    messages = [
        ("404 Not Found", "Try our telescope shop."),
        ("Telescope shop", "Sorry, the page you asked for could not be found. Telescope, telescope."),
        ("提示", "很抱歉，您访问的页面不存在或已被删除。telescope telescope"),
        ("用户登录", "telescope telescope"),
        ("Telescope club", "Please sign in to continue. The telescope is for members."),
    ]
    pages = {f"/{n}": html(title, text, ["/behind"]) for n, (title, text) in enumerate(messages)}
    pages["/about-errors"] = html("Why a telescope page is not found", prose(1, "telescope", 12))
    open_site = serve(home(pages))
    walls = [serve({"*": reply}) for reply in (Reply(status=403), Reply(status=412))]
    web = serve({"*": html("Just a moment...", "Checking your browser.")})
    result = crawl(open_site, *walls, "http://wall.test/", proxy=web, env={"no_proxy": "127.0.0.1"})
    assert result.saved == ["/about-errors"]
    assert "/behind" not in open_site.paths
    assert "Blocked by a login or a bot check: " in result.log
    assert "wall.test" in result.log.split("Blocked")[1]


def test_a_host_that_refuses_every_request_is_named(serve, crawl):
    assert "bot check: 127.0.0.1" in crawl(serve({"*": Reply(status=412)}), code=1).log


def test_broken_links_cost_only_themselves(serve, crawl):
    broken = ["mailto:a@b", "http://[::bad/", "http://", "http://a b/", "tel:1", "http://x:99999/", "\x01\x02:"]
    site = serve({"/": dull("home", [*broken, " /a b ", "/c\n\td", "\\e", "/%zz", "/f|g"]), "*": dull("any")})
    crawl(site)
    assert {"/a%20b", "/cd", "/e", "/%zz"} <= set(site.paths)
    assert any(path in site.paths for path in ("/f|g", "/f%7Cg"))


def test_reposts_are_saved_once_even_across_a_resume(serve, crawl):
    text = prose("article", "telescope", 20)
    reposts = {
        "/suffix": html("A telescope story - Daily News", text),
        "/source": html("【转载】A telescope story", f"来源：某报 2025-03-04 阅读 88\n{text}"),
        "/edited": html("A telescope story", text.replace("The telescope", "This fine telescope", 2)[:-60]),
    }
    site = serve({"/": html("A telescope story", text, list(reposts)), **reposts})
    crawl(site, max_pages=1)
    result = crawl(site)
    assert result.saved == ["/"]
    assert result.query("SELECT detail FROM fetches WHERE verdict = 'duplicate'") == [(f"{site.url}/",)] * 3


def test_postings_from_one_template_are_all_saved_with_their_facts(serve, crawl):
    template = "<title>{0}</title><div><h1>{0}</h1><span>{1}</span><p>地点：{2}</p><div><p>{3}</p></div></div>"
    postings = [
        (title, salary, city)
        for title in ("望远镜工程师", "高级望远镜工程师")
        for salary in ("15-20k", "15-25k", "月薪 9000 元")
        for city in ("北京", "上海")
    ]
    pages = {f"/{n}": template.format(*posting, ZH * 3) for n, posting in enumerate(postings)}
    result = crawl(serve(home(pages)), keywords="望远镜")
    assert result.saved == sorted(pages)
    assert all("k" in page["text"] or "9000" in page["text"] for page in result.pages)


def test_canonical_counts_but_loses_nothing(serve, crawl):
    def names(target, page):
        return relevant(page, head=f'<link rel="canonical" href="{target}">')

    pages = {"/story/amp": names("/story", "story"), "/story": relevant("story")}
    pages |= {
        "/one": names("/", 1),
        "/two": names("/", 2),
        "/news/three": names("/news/", 3),
        "/news/": relevant("news"),
    }
    site = serve(home(pages))
    result = crawl(site, TOPIC_STRATEGY="breadth_first", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert result.saved == ["/news/", "/news/three", "/one", "/story/amp", "/two"]
    assert "/story" not in site.paths


def test_each_part_of_a_split_article_is_found_early(serve, crawl):
    others = {f"/other{n}": "more" for n in range(30)}
    pages = {
        "/a.html": relevant("a1", others | {"/a_2.html": "2"}),
        "/a_2.html": relevant("a2", {"/a_3.html": "下一页"}),
    }
    site = serve(pages | {"/a_3.html": relevant("a3"), "*": lambda request: dull(request.path)})
    assert crawl(f"{site.url}/a.html", max_pages=4, DEPTH_LIMIT=1).saved == ["/a.html", "/a_2.html", "/a_3.html"]


def test_since_drops_only_pages_that_are_dated_earlier(serve, crawl):
    pages = {
        f"/{day}": relevant(day, head=f'<meta name="PubDate" content="{day}">') for day in ("2024-12-31", "2025-01-01")
    }
    result = crawl(
        serve(home(pages | {"/undated": relevant(3)})), topic_file='keywords = ["telescope"]\nsince = 2025-01-01'
    )
    assert result.saved == ["/2025-01-01", "/undated"]
    assert "1 dated before since" in result.log
