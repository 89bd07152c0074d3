"""A topic's keywords as the crawl uses them."""

import re

from topiccrawl.errors import UserError
from topiccrawl.text.chinese import extract_keywords
from topiccrawl.topic import Topic

DESCRIPTION_WORDS = 12
DESCRIPTION_WEIGHT = 0.4  # beside keywords, which the user chose one by one


def topic_keywords(topic: Topic) -> dict[str, float]:
    """The keywords and the description's best words, with weights of which the largest is 1."""
    keywords = _scaled(topic.keywords, 1.0)
    if topic.description.strip():
        typed = " ".join(keywords).casefold()
        words = {word: weight for word, weight in _describing(topic).items() if word not in typed}
        keywords |= _scaled(words, DESCRIPTION_WEIGHT if keywords else 1.0)
    if not keywords:
        raise UserError("the description has only common words: give keywords")
    return keywords


def _describing(topic: Topic) -> dict[str, float]:
    # Imported here because that loads the dictionary, which this process needs for nothing else.
    from topiccrawl.text.terms import idf
    from topiccrawl.text.words import Segmenter

    segmenter = Segmenter(topic.dictionary)

    def cut(text: str) -> list[str]:
        return [word for word in segmenter.spelled(text) if idf(segmenter.cut(word).strip())]

    return extract_keywords(re.sub(r"\s+", " ", topic.description), cut, DESCRIPTION_WORDS)


def _scaled(weights: dict[str, float], top: float) -> dict[str, float]:
    largest = max(weights.values(), default=1.0)
    return {word: top * weight / largest for word, weight in weights.items()}
