"""Text to comparable words: folded, Chinese segmented, English stemmed."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

import rjieba
import Stemmer
from opencc import OpenCC

from topiccrawl.text.chinese import dictionary_entries
from topiccrawl.text.memo import Memo

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
BREAK = "|"  # stands for punctuation, so that no phrase matches across it

HAN_RUN = re.compile(f"[{HAN}]+")
_TOKEN = re.compile(
    rf"""  [a-z]\#(?![a-z])                       # c#
         | [^\W\d_{HAN}]+(?:\+\+)?                # python (also in python3), c++
         | [{HAN}]+
         | \d+(?:\.\d+)*[a-z]*                    # 5g, 3.14
         | \.net(?![a-z])(?:(?<![a-z0-9].{{4}})|(?<=asp.{{4}})|(?<=vb.{{4}})|(?<=ado.{{4}}))
         | [\n,;:!?。、|] | \.(?=\s)
    """,
    re.VERBOSE,
)
_ACRONYM_PLURAL = re.compile(r"s(?<=[A-Z][A-Z]s)(?![A-Za-z])")  # GPUs
# The plurals that the stemmer does not lead back to their singular.
_SINGULARS = dict(
    pair.split(":")
    for pair in """
        men:man women:woman children:child mice:mouse geese:goose feet:foot teeth:tooth wives:wife knives:knife
        wolves:wolf leaves:leaf shelves:shelf halves:half calves:calf thieves:thief loaves:loaf
        lenses:lens buses:bus gases:gas quizzes:quiz analyses:analysis crises:crisis theses:thesis
        hypotheses:hypothesis diagnoses:diagnosis indices:index matrices:matrix vertices:vertex criteria:criterion
        phenomena:phenomenon bacteria:bacterium fungi:fungus cacti:cactus nuclei:nucleus larvae:larva algae:alga
    """.split()
)
_stem = Stemmer.Stemmer("english", 0).stemWord


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def fold(text: str) -> str:
    """Remove the differences of width, case and script that a reader does not see as differences."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        if HAN_RUN.search(text):
            text = _simplifier().convert(text.replace("\0", " "))
    return _ACRONYM_PLURAL.sub("", text).casefold()


class Segmenter:
    """Cuts text into words, with the user's own jieba dictionary if there is one."""

    def __init__(self, dictionary: str = "") -> None:
        self._cut = rjieba.cut
        if dictionary:
            jieba = rjieba.Jieba()
            for word, frequency in dictionary_entries(fold(dictionary)):
                jieba.add_word(word, frequency, None)
            self._cut = jieba.cut
        self._word = Memo(self._normal_form).__getitem__

    def spelled(self, text: str) -> list[str]:
        """The words and punctuation of `text`, folded but not stemmed."""
        tokens = _TOKEN.findall(fold(text))
        return [word for token in tokens for word in (self._word(token).split() if HAN_RUN.match(token) else [token])]

    def cut(self, text: str) -> str:
        """The stemmed words of `text`, with a space before and after each. Line ends are kept."""
        return f" {' '.join(map(self._word, _TOKEN.findall(fold(text))))} "

    def cut_lines(self, lines: Iterable[str]) -> dict[str, str]:
        """`cut` for each of many one-line texts, in one pass."""
        distinct = dict.fromkeys(lines)
        return dict(zip(distinct, self.cut("\n".join(distinct)).split("\n"), strict=False))

    def _normal_form(self, token: str) -> str:
        if HAN_RUN.match(token):
            # Guessing unknown words (HMM) cuts a name differently in each sentence, so it is off.
            return " ".join(self._cut(token, False))
        if token in ",;:!?。、|.":
            return BREAK
        token = _SINGULARS.get(token, token)
        return _stem(token) if len(token) > 3 else token  # the stem of "ios" would be "io"
