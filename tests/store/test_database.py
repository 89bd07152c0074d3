import pytest

from topiccrawl.frontier.link import Link
from topiccrawl.store.database import Database, Fetch, Record
from topiccrawl.store.lines import Lines

LINES = [f'{{"n": {n}}}\n'.encode() for n in range(3)]


def record(n):
    link = Link(n, f"http://a.test/{n}", "http://a.test", n)
    return Record(Fetch(n, 1, link.url, "2025-01-01", 200, "saved"), [link], LINES[n])


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path / "crawl.db")
    for n in range(3):
        database.commit(record(n))
    return database


def test_a_record_applied_twice_counts_once(database):
    database.commit(record(1))
    assert [line for _, line in database.lines_after(0)] == LINES
    assert database.verdicts() == {"saved": 3}


def test_a_file_cut_anywhere_is_completed(database, tmp_path):
    path, whole = tmp_path / "pages.jsonl", b"".join(LINES)
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        Lines(path, database).close()
        assert path.read_bytes() == whole
    assert not list(tmp_path.glob("*.old-*"))


@pytest.mark.parametrize("edited", [LINES[1], b"".join(LINES) + b"mine\n", b"".join(LINES).replace(b"\n", b"\r\n")])
def test_an_edited_file_is_kept_aside(database, tmp_path, edited):
    (tmp_path / "pages.jsonl").write_bytes(edited)
    Lines(tmp_path / "pages.jsonl", database).close()
    assert (tmp_path / "pages.old-1.jsonl").read_bytes() == edited
    assert (tmp_path / "pages.jsonl").read_bytes() == b"".join(LINES)
