import gzip
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core import read
from tests.documents import pdf, rss, sitemap, word
from tests.web import Reply, dull, prose
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason

NOTICE = [
    "附件1",
    "天文台设备采购公告",
    "本台现公开采购观测设备一批，欢迎符合条件的供应商参加，采购内容包括一台望远",
    "镜和配套的赤道仪，交货期为合同签订后的九十天之内，请各供应商按时提交材料。",
    "2025年3月4日",
]
ANY_FILE = {"Content-Type": "application/octet-stream"}


def test_linked_documents_are_saved_like_pages_or_recorded_with_their_reason(serve, crawl):
    text = prose("doc", "telescope").split(". ")
    files = {
        "/a.pdf": pdf(["Telescope tender", *text]),
        "/download?id=1": word("Telescope rules", prose("w", "telescope")),
        "/c.txt": f"Telescope notes\r\n\r\n{prose('t', 'telescope')}".encode(),
        "/dull.pdf": pdf(["Menu", *prose("d").split(". ")]),
        "/scan.pdf": pdf(None, None),
        "/locked.pdf": pdf(text, password="secret"),
        "/broken.pdf": pdf(text)[:300],
        "/broken.docx": word("x")[:3000],
        "/large.pdf": pdf(text) + bytes(200_000),
    }
    site = serve(
        {"/": dull("home", list(files)), **{path: Reply(body, headers=ANY_FILE) for path, body in files.items()}}
    )
    result = crawl(site, DOWNLOAD_MAXSIZE=100_000, LOG_LEVEL="ERROR")
    assert sorted(page["title"] for page in result.pages) == ["Telescope notes", "Telescope rules", "Telescope tender"]
    assert [result.reasons[path] for path in list(files)[3:]] == [
        *(Reason.OFF_TOPIC, Reason.SCANNED, Reason.ENCRYPTED, Reason.BROKEN, Reason.BROKEN, Reason.FAILED)
    ]


def test_a_keyword_that_a_line_of_a_pdf_splits_is_found():
    page = read(pdf(NOTICE), keywords=["望远镜"])
    assert (page.title, page.keywords, page.language, page.published) == (NOTICE[1], ["望远镜"], "zh", "2025-03-04")
    assert page.text.splitlines() == [NOTICE[0], NOTICE[2] + NOTICE[3], NOTICE[4]]


@pytest.mark.parametrize(
    ("head", "large", "title"),
    [
        (["City Council | Internal use", "A Guide to", "Telescopes"], slice(1, 3), "A Guide to Telescopes"),
        (["江城市教育局文件", "江教〔2025〕12号", "关于采购望远镜的通知"], slice(0, 1), "关于采购望远镜的通知"),
    ],
)
def test_the_title_of_a_pdf_is_not_its_header(head, large, title):
    page = read(pdf([*head, *prose(1).split(". ")], large=head[large]))
    assert (page.title, page.text.startswith(head[0]), head[-1] in page.text) == (title, True, False)


def test_a_section_heading_is_no_title():
    lines = ["On Telescopes", "We study them.", "1 Introduction", *prose(1).split(". ")]
    assert read(pdf(lines, large=lines[2:3])).title == "On Telescopes"


def test_a_table_of_a_docx_has_a_line_for_each_row():
    page = read(word("岗位表", "共两个岗位。", table=[("岗位", "人数"), ("望远镜工程师", "2")]))
    assert (page.title, page.text) == ("岗位表", "共两个岗位。\n岗位 人数\n望远镜工程师 2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_plain_text_is_read_in_any_encoding(encoding):
    page = read("\r\n".join(NOTICE[1:]).encode(encoding), content_type="text/plain")
    assert (page.title, page.text) == (NOTICE[1], "\n".join(NOTICE[2:]))


def test_a_document_heeds_the_robots_header(serve, crawl):
    site = serve({"/": Reply(pdf(["Telescope", prose(1, "telescope", 2)]), headers={"X-Robots-Tag": "noindex"})})
    assert crawl(site).reasons["/"] == Reason.NOINDEX


def test_files_that_unpack_to_too_much_are_refused():
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(130 * 2**20))
    assert read(file.getvalue()) == read(gzip.compress(bytes(51 * 2**20), 1)) == Reason.TOO_LARGE


def test_an_office_file_with_a_password_is_known():
    container = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
    assert read(container + "EncryptedPackage".encode("utf-16-le")) == Reason.ENCRYPTED
    assert read(container) == Reason.NOT_A_PAGE


SAMPLES = [
    pdf(NOTICE),
    word(*NOTICE),
    rss({"/a?x=1": "one"}).encode(),
    sitemap({"http://a.test/": "2025-01-01"}).encode(),
    gzip.compress(sitemap(["http://a.test/"]).encode(), mtime=0),
    b'{"list": [{"url": "/a", "title": "one", "time": 1700000000}]}',
]


@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_gives_a_page_or_a_reason(sample, place, junk, is_cut):
    at = int(place * len(sample))
    assert isinstance(read(sample[:at] + junk + (b"" if is_cut else sample[at + len(junk) :])), Reading | Reason)
