"""Keywords, widened by what the crawl's confident pages have in common.

Only the user's keywords and examples choose the pages that teach. What was learned never
chooses its own teachers, so it cannot drift; and with no teacher, nothing passes.
"""

from functools import cached_property
from math import exp, log
from typing import NamedTuple

from topiccrawl.evidence import Cue, Evidence
from topiccrawl.memory import Memory, nested, part
from topiccrawl.options import Options
from topiccrawl.reading import Reading
from topiccrawl.relevance.base import Relevance, Score
from topiccrawl.text.profile import Profile
from topiccrawl.text.words import HAN_RUN


class Signs(NamedTuple):
    bias: float
    density: float  # the log of the share of the words that are keywords
    title: float  # a keyword in the title
    links: float  # keywords in the anchors of its own links
    alone: float  # of several keywords, only one occurs: it may have another sense
    examples: float  # more like the examples than like the counter-examples
    meaning: float  # the model's similarity, if there is a model
    parents: float = 0.0  # how surely the pages that link here are relevant
    likeness: float = 0.0  # more like the confident pages than like the others


# Weights in log odds. All but that of examples were chosen by measurement: see docs/benchmarks.md.
TEACHER = Signs(7.1, 1.35, 0.6, 0, -1.5, 20, 12)
STUDENT = Signs(3.6, 0.82, 0.8, 10, 0, 16, 8, 0.7, 14)
_PARTS = (  # as `explain` shows them
    "how dense the keywords are",
    "a keyword in the title",
    "keywords in its own links",
    "only one of several keywords",
    "likeness to the examples, less that to the counter-examples",
    "the model's similarity",
    "relevant pages link to it",
    "likeness to the relevant pages so far",
)

PASSING_MENTION = 0.7  # of one keyword: this much counts for nothing
MAX_LINKS = 0.1  # so that a menu full of keywords cannot carry a page
PADDING = 50  # words added to a page's length, or any short text would be dense
LEAST_DENSITY = 0.001
BY_CHANCE = 0.08  # the cosine of two unrelated pages in one language
USUAL_MEANING = 0.13  # less than this counts against a page
MEANING_AS_DENSITY = 0.25
SURELY_ON, SURELY_OFF = 0.6, 0.2
# A page that passes with no keyword teaches this much against the topic, so that a whole kind of them cannot pass.
DOUBT = 0.5
# Relevant pages that are this much alike come from one template, as postings do; articles stay near 0.45. Any page of
# that template is then like them, and likeness counts only from this share of their own.
TEMPLATE, WITHIN_TEMPLATE = 0.65, 0.9


class Learned(Relevance):
    def __init__(self, keywords: dict[str, float], options: Options) -> None:
        super().__init__(keywords, options)
        # Apart, or a page would be like the relevant ones merely by being in their language.
        self._chinese, self._others, self._examples = Profile(), Profile(), Profile()

    @cached_property
    def _in_chinese(self) -> set[bool]:
        return {bool(HAN_RUN.search(keyword)) for keyword in self.keywords}

    def score(self, page: Reading, inbound: Evidence) -> float:
        signs = self._signs(page)._replace(parents=float(inbound.mean(Cue.PARENT)[0]), likeness=self._likeness(page))
        bias, density, *others = (weight * sign for weight, sign in zip(STUDENT, signs, strict=True))
        return Score(_chance(STUDENT, signs), dict(zip(_PARTS, [bias + density, *others], strict=True)))

    def learn(self, page: Reading, score: float) -> None:
        chance = _chance(TEACHER, self._signs(page))
        if chance > SURELY_ON:
            self._crawled(page).add(page.body.vector, True, chance)
        elif chance < SURELY_OFF and score < self.threshold:
            self._crawled(page).add(page.body.vector, False, 1 - chance)
        elif chance < SURELY_OFF and not page.keywords:
            self._crawled(page).add(page.body.vector, False, DOUBT)

    def teach(self, page: Reading, on_topic: bool) -> None:
        self._examples.add(page.body.vector, on_topic)
        self._crawled(page).add(page.body.vector, on_topic)

    def memory(self) -> Memory:
        chinese, others = nested("chinese", self._chinese.memory()), nested("others", self._others.memory())
        return chinese | others | nested("examples", self._examples.memory())

    def restore(self, memory: Memory) -> None:
        self._chinese.restore(part("chinese", memory))
        self._others.restore(part("others", memory))
        self._examples.restore(part("examples", memory))

    def _crawled(self, page: Reading) -> Profile:
        return self._chinese if page.language == "zh" else self._others

    def _signs(self, page: Reading) -> Signs:
        in_title = sum(self.keywords[keyword] for keyword in page.heading.hits)
        mentions = in_title + sum(self.keywords[keyword] * count for keyword, count in page.body.hits.items())
        density = max(mentions - PASSING_MENTION, 0) / (page.body.length + PADDING)
        alone = len(self.keywords) > 2 and len(page.keywords) == 1
        meaning = 0.0
        if self.options.model:
            meaning = page.meaning - USUAL_MEANING
            if (page.language == "zh") not in self._in_chinese:  # the keywords cannot be expected here
                density, alone = max(density, MEANING_AS_DENSITY * page.meaning**2), False
        links = min(float(page.links.cues[:, Cue.ANCHOR].sum()) / (len(page.links.ids) or 1), MAX_LINKS)
        return Signs(1, log(density + LEAST_DENSITY), min(in_title, 1), links, alone, self._by_examples(page), meaning)

    def _by_examples(self, page: Reading) -> float:
        if not self._examples.pages.any():
            return 0.0
        crawled = self._crawled(page)
        unlike, like = (self._examples.cosines(page.body.vector) - BY_CHANCE).clip(min=0).tolist()
        if unlike and not self._examples.pages[1]:  # with only counter-examples, the pages that taught stand in
            like = min(unlike, max(crawled.cosines(page.body.vector)[1] - BY_CHANCE, 0)) if crawled.pages[1] else unlike
        elif like and not self._examples.pages[0]:  # with only examples, their template says nothing
            coherence = max(self._examples.coherence, crawled.coherence)
            like = max(like + BY_CHANCE - WITHIN_TEMPLATE * coherence, 0) if coherence > TEMPLATE else like
        return float(like - unlike)

    def _likeness(self, page: Reading) -> float:
        crawled = self._crawled(page)
        off, on = crawled.cosines(page.body.vector)
        trust = (crawled.pages / (crawled.pages + 2)).prod()
        coherence = crawled.coherence
        is_only_template = coherence > TEMPLATE and on < WITHIN_TEMPLATE * coherence
        return float(trust * min(on - off, 0 if is_only_template else 1))


def _chance(weights: Signs, signs: Signs) -> float:
    return 1 / (1 + exp(-sum(weight * sign for weight, sign in zip(weights, signs, strict=True))))
