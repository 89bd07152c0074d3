"""Finding keywords and phrases in segmented text."""

import re
from collections.abc import Iterable, Iterator

from topiccrawl.text.words import BREAK, HAN_RUN, Segmenter


class Matcher:
    """Finds phrases in what `Segmenter.cut` returns."""

    def __init__(self, phrases: Iterable[str], segmenter: Segmenter) -> None:
        cuts = (segmenter.cut(phrase).replace("\n", " ").strip(f" {BREAK}").split() for phrase in phrases)
        self._patterns = [
            (number, "".join(words), re.compile(_pattern(words))) for number, words in enumerate(cuts) if words
        ]

    def find(self, cut: str) -> Iterator[tuple[int, int]]:
        """Each occurrence, as the number of the phrase and its position in `cut`."""
        unspaced = cut.replace(" ", "")
        for number, letters, pattern in self._patterns:
            if letters in unspaced:
                for match in pattern.finditer(cut):
                    yield number, match.start()


def _pattern(words: list[str]) -> str:
    """Latin words match whole. A Chinese phrase is cut differently in each sentence, and matches

    - inside a longer word (游戏 in 电子游戏);
    - cut where the phrase alone is cut (树莓|派 in 树莓|派上, but not 研究生 in 研究|生命科学),
      unless it would begin with the last character of another word (大|数据 in 扩大|数据);
    - cut in any way, if it begins and ends where words do.
    """
    own_cuts = " ?".join(word if HAN_RUN.match(word) else _whole(re.escape(word)) for word in words)
    if not HAN_RUN.search(own_cuts):
        return own_cuts
    units = [unit for word in words for unit in (word if HAN_RUN.match(word) else [re.escape(word)])]
    first, rest = units[0], "".join(f" ?{unit}" for unit in units[1:])
    if len(words) > 1 and words[0] == first and HAN_RUN.match(first):
        own_cuts = f"{first}(?<= {first}){own_cuts[1:]}"
    return f"{re.escape(''.join(words))}|{own_cuts}|{first}(?<= {first}){rest}(?= )"


def _whole(word: str) -> str:
    # Looking behind after the word, not before it, lets the search skip ahead to a literal.
    return f"{word}(?<= {word})(?= )"
