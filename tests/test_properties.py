"""No input crashes URL normalisation, link finding or matching, and normalising twice changes nothing."""

from hypothesis import given
from hypothesis import strategies as st

from tests.core import URL, read
from topiccrawl.reading import Reading
from topiccrawl.text.copies import Text, are_copies, keys
from topiccrawl.text.matching import Matcher
from topiccrawl.text.words import Segmenter, fold
from topiccrawl.urls import hostname, origin, resolve, url_id

SEGMENTER = Segmenter()


def made_of(pieces):
    return st.lists(st.sampled_from(pieces.split("|")) | st.text(max_size=3), max_size=25).map("".join)


URLS = made_of("http://|https://|//|/|/|..|.|%2e|%2F|%|?|&|=|#|;jsessionid=1|utm_a=1|a|中| |\\|@|:80|[::1]|\t|;")
MARKUP = made_of(
    '<a href="|">|</a>|<a onclick="open(\'|<base href="|<li>|<div>|<h1>|</h1>|<p>|<script>|</script>|<table><tr><td>'
    '|createPageHTML(9,0,"a","html")|<meta http-equiv=refresh content="0;|<iframe src=|/x|下一页|2024-01-02'
    '|<time>|<title>|<link rel=canonical href="|<pre>|, text.|telescope'
)
WORDS = made_of("研究|生|猫|機器|C++|c#|.NET|5G|AI|GPUs| |，|.|\n|Ｐ|é|²|(|*")


@given(URLS, st.sampled_from(["utf-8", "gb18030", "big5hkscs"]))
def test_resolving_twice_changes_nothing(href, encoding):
    if url := resolve(href, URL, encoding):
        assert resolve(url) == url
        assert url.isascii()
        assert hostname(url) in origin(url)
        assert -(2**63) <= url_id(url) < 2**63


@given(MARKUP)
def test_any_markup_is_read_and_its_links_are_normal(markup):
    page = read(f"<html>{markup}".replace("\0", ""))
    assert isinstance(page, Reading)
    assert [resolve(url) for url in page.links.urls] == page.links.urls
    assert len(page.links.cues) == len(page.links.traits) == len(set(page.links.ids))


@given(WORDS, WORDS)
def test_a_phrase_on_a_line_of_its_own_is_found(phrase, other):
    phrase = phrase.replace("\n", " ")
    text = SEGMENTER.cut(f"{other}\n{phrase}\n{other}")
    found = bool(Matcher([phrase], SEGMENTER).find(text))
    assert found == bool(SEGMENTER.cut(phrase).strip(" |\n"))


@given(WORDS)
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@given(WORDS, WORDS)
def test_a_page_is_a_copy_of_itself(title, text):
    assert are_copies(Text(title, text), Text(title, text))
    assert keys(Text(title, text))
