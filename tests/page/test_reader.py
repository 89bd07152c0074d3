import pytest

from tests.core import URL
from tests.web import prose
from topiccrawl.formats.reader import read_download
from topiccrawl.page.download import Download
from topiccrawl.page.reader import read_page

TEXT = f"<p>{prose(1)}</p>"


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<title>关于放假的通知_通知公告_某某大学</title>", "关于放假的通知"),
        ("<title>A well-made lens - Daily News</title>", "A well-made lens"),
        ("<title>Daily News | A lens for all seasons</title><h1>A lens for all seasons</h1>", "A lens for all seasons"),
        ('<title>Lens - News</title><h1 class="logo">News</h1><h2>Lens</h2>', "Lens"),
        ('<title>某某大学</title><meta name="ArticleTitle" content="放假通知">', "放假通知"),
        ("<title>Up - and away - News</title><h1>Up - and away</h1>", "Up - and away"),
        ("<h1>Only a heading</h1>", "Only a heading"),
    ],
)
def test_title(markup, title):
    assert read_page(markup + TEXT, URL).title == title


@pytest.mark.parametrize(
    ("markup", "day"),
    [
        ('<meta property="article:published_time" content="2024-03-05T10:00:00+08:00">', "2024-03-05"),
        ('<script type="application/ld+json">{"datePosted": "2024-03-05"}</script>', "2024-03-05"),
        ('<time datetime="2024-03-05">Tuesday</time>', "2024-03-05"),
        ("<div>来源：本站 发布时间：2024年3月5日 10:00</div>", "2024-03-05"),
        ("<span>２０２４/０３/０５</span>", "2024-03-05"),
        ("<p>By A. Writer, March 5th, 2024</p>", "2024-03-05"),
        ("<p>Posted on 5 Mar 2024</p>", "2024-03-05"),
        ("<p>25/03/2024</p>", "2024-03-25"),
        (f"{TEXT * 3}<p>教务处</p><p>二〇二四年三月二十五日</p>", "2024-03-25"),
        ("<p>05/03/2024</p>", None),
        ("<p>报名截止：2024年3月5日</p>", None),
        ("<p>会议将于2024年3月5日举行，请准时参加。</p>", None),
        ("<p>Born October 9, 1979</p>", None),
        ("<footer>© 2024-03-05 Daily News</footer>", None),
        ("<p>2024-13-45</p>", None),
    ],
)
def test_published(markup, day):
    assert read_page(f"<title>T</title><h1>T</h1>{markup}" + TEXT * (TEXT not in markup), URL).published == day


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The telescope stands on the hill, and students come to look at the stars every night.", "en"),
        ("這台望遠鏡放在山頂，每天晚上都有學生來。", "zh"),
        ("先运行 docker run --rm --interactive --tty debian bash，然后安装。", "zh"),
        ("この望遠鏡は山の上にあり、毎晩学生が星を見に来ます。", "ja"),
    ],
)
def test_language_is_that_of_the_text(text, language):
    assert read_page(f'<html lang="fr"><p>{text}</p>', URL).language == language


def test_credits_and_buttons_are_left_out():
    markup = "<h1>T</h1><p>编辑部今天发布了新书，欢迎分享到朋友圈。</p>"
    markup += "<p>(责编：小王)</p><div>分享到：</div><p>Advertisement</p>"
    assert read_page(markup, URL).text == "编辑部今天发布了新书，欢迎分享到朋友圈。"


def test_paragraphs_lists_code_and_rows_stay_readable():
    markup = """<h1>T</h1><p>First one,
        wrapped.</p><p>Second one, short.</p><ul><li>tea</li><li>milk</li></ul><pre>if x:\n    y()</pre>
        <table><tr><th>Size</th><th>Price</th></tr><tr><td>big</td><td>3</td></tr></table>"""
    lines = [line for line in read_page(markup, URL).text.splitlines() if line]
    assert lines[:6] == ["First one, wrapped.", "Second one, short.", "  • tea", "  • milk", "if x:", "    y()"]
    assert [line.split() for line in lines[6:]] == [["Size", "Price"], ["big", "3"]]


@pytest.mark.parametrize("encoding", ["iso-8859-2", "windows-1250"])
def test_a_declared_code_page_is_believed(encoding):
    text = "Společnost hledá zkušeného programátora v Brně, příjemné prostředí, dobrý plat."
    assert (
        read_download(Download(URL, f"<p>{text}</p>".encode(encoding), f"text/html; charset={encoding}")).text == text
    )
