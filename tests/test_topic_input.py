from pathlib import Path

import pytest

from tests.web import ROOT
from topiccrawl.errors import UserError
from topiccrawl.keywords import topic_keywords
from topiccrawl.topic_input import read_job

TOPIC = '# 主题\n\nkeywords = ["树莓派", "Raspberry Pi"]\nseeds = ["example.org/新闻"]\n'
SEED = "https://example.org/"


def job(**arguments):
    return read_job({"keywords": "a", "seeds": SEED, **arguments})


@pytest.mark.parametrize("file", sorted((ROOT / "seeds").glob("*.toml")), ids=lambda file: file.stem)
def test_the_example_topics_are_valid_and_found_by_name(file):
    by_path = read_job({"topic": str(file)})
    by_name = read_job({"topic": file.stem})
    assert (by_path.topic, by_path.out) == (by_name.topic, by_name.out)
    assert by_path.out == Path("output", file.stem)
    assert by_path.topic.domains
    assert max(topic_keywords(by_path.topic).values()) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_work_as_people_save_them(tmp_path, encoding, newline):
    (tmp_path / "t.toml").write_text(TOPIC, encoding, newline=newline)
    (tmp_path / "s.txt").write_text("# 种子\n\n a.org/#x \t# 首页\nlocalhost:8000\n", encoding, newline=newline)
    topic = read_job({"topic": tmp_path / "t.toml"}).topic
    assert list(topic.keywords) == ["树莓派", "Raspberry Pi"]
    assert topic.seeds == ("https://example.org/%E6%96%B0%E9%97%BB",)
    assert job(seeds=str(tmp_path / "s.txt")).topic.seeds == ("https://a.org/", "http://localhost:8000/")


def test_lists_take_any_separator():
    assert list(job(keywords="树莓派，C++、 Raspberry Pi;.NET,").topic.keywords) == [
        "树莓派",
        "C++",
        "Raspberry Pi",
        ".NET",
    ]
    assert job(allowed_domains="https://A.org/; *.b.org、seeds").topic.domains == {"a.org", "b.org", "example.org"}


@pytest.mark.parametrize(
    ("typed", "seeds"),
    [
        ("a.org,b.org", ["https://a.org/", "https://b.org/"]),
        ("http://a.org/,http://b.org/", ["http://a.org/", "http://b.org/"]),
        ("http://a.org/x, b.org", ["http://a.org/x", "https://b.org/"]),
        ("http://a.org/x,b.org", ["http://a.org/x", "https://b.org/"]),
        ("http://a.org/list/0,0,1.html?ids=1,2", ["http://a.org/list/0,0,1.html?ids=1,2"]),
        ("http://a.org/list,a,b.html", ["http://a.org/list,a,b.html"]),
        ("127.0.0.1:8000", ["http://127.0.0.1:8000/"]),
    ],
)
def test_seeds_as_typed(typed, seeds):
    assert list(job(seeds=typed).topic.seeds) == seeds


def test_arguments_override_the_file_and_paths_are_relative_to_it(tmp_path):
    (tmp_path / "t.toml").write_text('keywords = { a = 4, b = 1 }\nseeds = "s.txt"\ndictionary = "d.txt"')
    (tmp_path / "s.txt").write_text("a.org")
    (tmp_path / "d.txt").write_text("押一付三 10 n", "utf-8")
    topic = read_job({"topic": tmp_path / "t.toml"}).topic
    assert (topic_keywords(topic), topic.seeds, topic.dictionary) == (
        {"a": 1, "b": 0.25},
        ("https://a.org/",),
        "押一付三 10 n",
    )
    assert read_job({"topic": tmp_path / "t.toml", "keywords": "c"}).topic.keywords == {"c": 1}


def test_a_topic_with_no_name_gets_one_from_its_keywords():
    assert job(keywords="树莓派,Raspberry Pi,../x").out == Path("output/树莓派-raspberry-pi-x")


def test_a_description_gives_keywords(tmp_path):
    (tmp_path / "t.toml").write_text(
        'description = "我们想要关于量子计算的论文, and the qubits"\nseeds = ["a.org"]', "utf-8"
    )
    keywords = topic_keywords(read_job({"topic": tmp_path / "t.toml"}).topic)
    assert keywords["量子"] > keywords.get("我们", 0)
    assert "qubits" in keywords
    assert "the" not in keywords


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('keyword = ["a"]', "Did you mean 'keywords'"),
        ('keywords = ["a"]', "give seeds"),
        ("max_pages = 5", "Use -a max_pages=5"),
        ("keywords = [“树莓派”]", "plain ASCII quotes"),
        ('deny_urls = ["\\d+"]', "single quotes"),
        ('[keywords]\na = 1\nseeds = ["a.org"]', "inside the .keywords. table"),
        ('keywords = { a = -1 }\nseeds = ["a.org"]', "keywords.a: should be greater than 0"),
        ('keywords = ["!?"]\nseeds = ["a.org"]', "could never match"),
        ('keywords = ["a"]\nseeds = ["ftp://a.org"]', "not an http or https URL"),
        ('keywords = ["a"]\nseeds = "missing.txt"', "cannot read .*missing.txt"),
        ('keywords = ["a"]\nseeds = ["a.org"]\nsince = "last week"', "since: should be a valid date"),
        ('keywords = ["a"]\nseeds = ["a.org"]\nname = "../x"', "cannot name a folder"),
        ('keywords = ["a"]\nseeds = ["a.org"]\nallowed_domains = ["a.org/jobs"]', "allow_urls"),
    ],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, text, message):
    (tmp_path / "t.toml").write_text(text, "utf-8")
    with pytest.raises(UserError, match=message):
        read_job({"topic": tmp_path / "t.toml"})


def test_a_missing_topic_suggests_the_nearest():
    with pytest.raises(UserError, match="Did you mean 'raspberry-pi'"):
        read_job({"topic": "seeds/rasberry-pi.toml"})
