"""A topic's keywords as the crawl uses them."""

from topiccrawl.errors import UserError
from topiccrawl.text.chinese import extract_keywords
from topiccrawl.text.terms import idf
from topiccrawl.text.words import Segmenter
from topiccrawl.topic import Topic

EXTRACTED_WORDS = 12  # from a description, or from examples
DESCRIPTION_WEIGHT = 0.4  # beside keywords, which the user chose one by one


def topic_keywords(topic: Topic) -> dict[str, float]:
    """The keywords and the description's best words, with weights of which the largest is 1."""
    keywords = _scaled(topic.keywords, 1.0)
    if topic.description.strip():
        typed = " ".join(keywords).casefold()
        words = {word: weight for word, weight in _best_words(topic.description, topic).items() if word not in typed}
        keywords |= _scaled(words, DESCRIPTION_WEIGHT if keywords else 1.0)
    if not keywords and not topic.examples:
        raise UserError("the description has only common words: give keywords")
    return keywords


def example_keywords(texts: list[tuple[str, bool]], topic: Topic) -> dict[str, float]:
    """The best words of the examples that are not also the best of the counter-examples."""
    wanted, unwanted = (
        _best_words(" ".join(text for text, on in texts if on == side), topic) for side in (True, False)
    )
    return _scaled({word: weight for word, weight in wanted.items() if word not in unwanted}, 1.0)


def _best_words(text: str, topic: Topic) -> dict[str, float]:
    segmenter = Segmenter(topic.dictionary)
    spellings: dict[str, str] = {}  # one for all the forms of a word

    def cut(text: str) -> list[str]:
        stems = ((word, segmenter.cut(word).strip()) for word in segmenter.spelled(text))
        return [spellings.setdefault(stem, word) for word, stem in stems if idf(stem)]

    return extract_keywords(text, cut, EXTRACTED_WORDS)


def _scaled(weights: dict[str, float], top: float) -> dict[str, float]:
    largest = max(weights.values(), default=1.0)
    return {word: top * weight / largest for word, weight in weights.items()}
