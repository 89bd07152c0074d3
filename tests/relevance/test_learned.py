import random

import pytest

from tests.core import options, read
from tests.web import html, prose
from topiccrawl.evidence import NO_EVIDENCE, Evidence
from topiccrawl.relevance.learned import Learned

UNKNOWN = Evidence.unpack([NO_EVIDENCE])
EVERYDAY = "People talked about work, money, houses, weather and plans during a long evening. " * 6
PERKS = "teams travel learning pensions holidays training bonuses lunch transport health fitness shares".split()
JOBS = {
    "Telescope operator": "You will point our telescope at stars, and clean its mirror.",
    "Nurse": "You will care for patients on a busy surgical ward.",
    "Chef": "You will run the kitchen and plan seasonal menus.",
}


def posting(job, number, shared, keywords=("telescope",)):
    perks = [random.Random(f"{job} {number} {n}").sample(PERKS, 3) for n in range(shared)]
    lines = [JOBS[job], *(f"We value {a} and {b}, and offer {c}." for a, b, c in perks)]
    return read(html(f"{job} (ref {number})", " ".join(lines)), keywords=list(keywords))


def passes(relevance, page):
    score = relevance.score(page, UNKNOWN)
    relevance.learn(page, score)
    return score >= relevance.threshold


def test_a_page_is_not_relevant_for_being_in_the_language_of_the_relevant_ones():
    relevance = Learned({"telescope": 1.0}, options())
    for n in range(10):
        for text in (EVERYDAY + prose(n, "telescope"), f"今天的晚饭有米饭、青菜和红烧肉，一共花了{n}元。" * 20):
            passes(relevance, read(html(f"Page {n}", text)))
    assert relevance.score(read(html("Other", EVERYDAY + prose("other"))), UNKNOWN) < 0.2


@pytest.mark.parametrize("shared", [1, 3, 8])
def test_a_posting_is_not_relevant_for_having_the_template_of_the_relevant_ones(shared):
    relevance = Learned({"telescope": 1.0}, options())
    assert sum(passes(relevance, read(html("About", prose(n)))) for n in range(3)) == 0
    assert sum(passes(relevance, posting("Telescope operator", n, shared)) for n in range(20)) == 20
    assert sum(passes(relevance, posting(job, n, shared)) for n in range(20) for job in ("Nurse", "Chef")) == 0
    assert passes(relevance, posting("Telescope operator", 20, shared))


def test_counter_examples_alone_reject_only_their_own_kind():
    def page(job, number):
        return posting(job, number, 3, ["telescope", "kitchen", "chef"])

    relevance = Learned({"telescope": 1.0, "kitchen": 1.0, "chef": 1.0}, options())
    relevance.teach(page("Chef", 99), on_topic=False)
    assert sum(passes(relevance, page("Telescope operator", n)) for n in range(10)) == 10
    assert sum(passes(relevance, page("Chef", n)) for n in range(10)) == 0


@pytest.mark.parametrize(("examples", "mistakes"), [(1, 2), (3, 0)])
def test_examples_alone_do_not_make_their_template_the_topic(examples, mistakes):
    relevance = Learned({"telescope": 1.0}, options())
    for n in range(examples):
        relevance.teach(posting("Telescope operator", 100 + n, 8), on_topic=True)
    passed = dict.fromkeys(JOBS, 0)
    for n in range(20):
        for job in JOBS:
            passed[job] += passes(relevance, posting(job, n, 8))
    assert passed["Telescope operator"] == 20
    assert passed["Nurse"] + passed["Chef"] <= mistakes
    other_site = html("Telescope technician", f"We value teams. {prose(1, 'telescope')}")
    assert passes(relevance, read(other_site))
