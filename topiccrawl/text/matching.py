"""Finding keywords and phrases in segmented text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ahocorasick_rs import AhoCorasick

from topiccrawl.text.terms import idf
from topiccrawl.text.words import BREAK, HAN_RUN, Segmenter


def acronyms(phrases: Iterable[str]) -> set[str]:
    """The common words that the user has typed in capitals: IT, the CAN bus. Not those of a phrase all in capitals."""
    found = set()
    for phrase in phrases:
        words = re.findall("[A-Za-z]+", unicodedata.normalize("NFKC", phrase))
        if len(words) == 1 or not phrase.isupper():
            found |= {word for word in words if word.isupper() and len(word) > 1 and not idf(word.lower())}
    return found


class Matcher:
    """Finds phrases in what `Segmenter.cut` returns."""

    def __init__(self, phrases: Iterable[str], segmenter: Segmenter) -> None:
        self._patterns: defaultdict[str, list[tuple[int, re.Pattern[str]]]] = defaultdict(list)
        for number, phrase in enumerate(phrases):
            if words := segmenter.cut(phrase).strip(f" {BREAK}").split():
                self._patterns["".join(words)].append((number, re.compile(_pattern(words))))
        self._spellings = AhoCorasick(list(self._patterns))

    def find(self, cut: str) -> list[int]:
        """The number of the phrase, for each occurrence. Only the phrases whose letters occur are looked for."""
        spelled = self._spellings.find_matches_as_strings(cut.replace(" ", ""), overlapping=True)
        patterns = (entry for letters in dict.fromkeys(spelled) for entry in self._patterns[letters])
        return [number for number, pattern in patterns for _ in pattern.finditer(cut)]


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
