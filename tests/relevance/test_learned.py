from tests.core import options, read
from tests.web import html, prose
from topiccrawl.evidence import NO_EVIDENCE, Evidence
from topiccrawl.relevance.learned import Learned

UNKNOWN = Evidence.unpack([NO_EVIDENCE])
EVERYDAY = "People talked about work, money, houses, weather and plans during a long evening. " * 6


def test_a_page_is_not_relevant_for_being_in_the_language_of_the_relevant_ones():
    relevance = Learned({"telescope": 1.0}, options())
    for n in range(10):
        for text in (EVERYDAY + prose(n, "telescope"), f"今天的晚饭有米饭、青菜和红烧肉，一共花了{n}元。" * 20):
            page = read(html(f"Page {n}", text))
            relevance.learn(page, relevance.score(page, UNKNOWN))
    assert relevance.score(read(html("Other", EVERYDAY + prose("other"))), UNKNOWN) < 0.2
