"""How many reposts are caught, how many different pages are merged, and what the check costs at 100,000 pages."""

import random
import re
from itertools import count, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import orjson
from recorded import web
from tables import print_table

from topiccrawl.duplicates import find_original
from topiccrawl.page.reader import Page, read_page
from topiccrawl.reasons import Reason
from topiccrawl.store.database import Database, Fetch, Record
from topiccrawl.text.copies import Text, keys

rng = random.Random(1)
numbers = count()


def articles(name: str, size: int) -> list[Text]:
    replies = rng.sample(sorted(web(name).replies.values()), 2 * size)
    pages = (read_page(reply.decode().partition("\r\n\r\n")[2], "http://a.test/") for reply in replies)
    content = (page for page in pages if isinstance(page, Page) and not page.kind and len(page.text) > 300)
    return [Text(page.title, page.text) for page in islice(content, size)]


def reword(page: Text) -> Text:
    words = re.findall(r"[\u4e00-\u9fff]{1,2}|\w+|\W+", page.text)
    for place in rng.sample(range(len(words)), len(words) // 50):
        words[place] = rng.choice(words)
    return Text(page.title, "".join(words))


def cut_a_sentence(page: Text) -> Text:
    sentences = re.split(r"(?<=[。.\n])", page.text)
    del sentences[rng.randrange(len(sentences))]
    return Text(page.title, "".join(sentences))


def add_source(page: Text) -> Text:
    return Text(
        page.title, f"来源：每日科技 2025-03-04 阅读 {rng.randrange(999)}\n{page.text}\n原文：http://b.test/417.html"
    )


def add_suffix(page: Text) -> Text:
    return Text(page.title + rng.choice([" - Daily News", "_每日科技", "（转载）", " | 博客"]), page.text)


EDITS = {
    "a title suffix": add_suffix,
    "source lines": add_source,
    "a sentence cut": cut_a_sentence,
    "2% of words changed": reword,
    "all four": lambda page: add_suffix(add_source(cut_a_sentence(reword(page)))),
}


def postings(template: str) -> list[Text]:
    """Any two differ in their title, city or salary, and in nothing else."""
    roles = [f"{level}{role}工程师" for level in ("", "高级") for role in ("后端", "前端", "测试", "算法", "运维")]
    cities = [first + second for first, second in product("东南西北中新安平长永", "京州山海江阳宁川城口")]
    fields = list(product(roles, cities, range(5, 105)))
    rng.shuffle(fields)
    return [Text(role, f"地点：{city}\n月薪 {salary}k\n{template}") for role, city, salary in fields]


def is_duplicate(database: Database, page: Text, save: bool = True) -> bool:
    page_keys, number = keys(page), next(numbers)
    if find_original(database, page, page_keys):
        return True
    if save:
        fetch = Fetch(number, 1, f"http://a.test/{number}", "", 200, Reason.SAVED)
        database.commit(Record(fetch, [], orjson.dumps(page._asdict()), copy_keys=page_keys))
    return False


with TemporaryDirectory() as folder:
    database = Database(Path(folder, "crawl.db"))
    webs = {name: articles(name, 500) for name in ("linuxcn", "mdn-zh", "schools")}
    merged = [sum(is_duplicate(database, page) for page in pages) for pages in webs.values()]
    rows = [
        [
            name,
            *(
                sum(is_duplicate(database, edit(page), save=False) for page in pages) / len(pages)
                for pages in webs.values()
            ),
        ]
        for name, edit in EDITS.items()
    ]
    print_table(["Share caught, of 500", *webs], [*rows, ["(different articles merged)", *merged]])

    rows, pages = [], postings(webs["linuxcn"][0].text[:600])
    for start in range(0, len(pages), 10_000):
        started = process_time()
        merged = sum(is_duplicate(database, page) for page in pages[start : start + 10_000])
        rows.append([start + 10_000, merged, (process_time() - started) / 10])
    print_table(["Postings from one template", "Merged", "CPU ms a page, with storing"], rows)
