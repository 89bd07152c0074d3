"""Text to comparable words: folded, Chinese segmented, English stemmed."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import cached_property

import Stemmer

from topiccrawl.text.chinese import dictionary_entries
from topiccrawl.text.folding import fold, simplified
from topiccrawl.text.memo import Memo

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0003134f"
BREAK = "|"  # stands for punctuation, so that no phrase matches across it

HAN_RUN = re.compile(f"[{HAN}]+")
_AROUND_HAN = re.compile(f"([{HAN}]+)")
_BELOW_HAN = bytes(range(0xE3))  # in UTF-8, every Chinese character begins with a higher byte
_TOKEN = re.compile(
    rf"""  [a-z]\#(?![a-z])                       # c#
         | [^\W\d_{HAN}]+(?:\+\+)?                # python (also in python3), c++
         | [{HAN}]+
         | \d+(?:\.\d+)*[a-z]*                    # 5g, 3.14
         | \.net(?![a-z])(?:(?<![a-z0-9].{{4}})|(?<=asp.{{4}})|(?<=vb.{{4}})|(?<=ado.{{4}}))
         | [,;:!?。、|] | \.(?!\S)
    """,
    re.VERBOSE,
)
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


def _may_have_han(text: str) -> bool:
    """Ten times as fast as a search."""
    return not text.isascii() and bool(text.encode(errors="ignore").translate(None, _BELOW_HAN))


class Segmenter:
    """Cuts text into words, with the user's own jieba dictionary if there is one."""

    def __init__(self, dictionary: str = "", acronyms: Collection[str] = ()) -> None:
        """The `acronyms` keep their capitals, and so are other words than in small letters."""
        self._dictionary = dictionary
        self._acronym = re.compile(f"(?<![A-Za-z])({'|'.join(acronyms)})(?![A-Za-z])") if acronyms else None
        self._piece = Memo(self._cut_piece).__getitem__

    @cached_property
    def _jieba(self) -> Callable[[str, bool], list[str]]:
        import rjieba  # that loads its word list, which takes 50 MB and a quarter of a second

        if not self._dictionary:
            return rjieba.cut
        jieba = rjieba.Jieba()
        for word, frequency in dictionary_entries(fold(self._dictionary)):
            jieba.add_word(word, frequency, None)
        return jieba.cut

    def spelled(self, text: str) -> list[str]:
        """The words and punctuation of `text`, folded but not stemmed."""
        tokens = _TOKEN.findall(fold(text))
        return [word for token in tokens for word in (self.cut(token).split() if HAN_RUN.match(token) else [token])]

    def cut(self, text: str) -> str:
        """The stemmed words of `text`, with a space before and after each. A line's end is a BREAK."""
        text = text.replace("\n", f" {BREAK} ")
        if not _may_have_han(text) or len(parts := _AROUND_HAN.split(text)) == 1:
            return f" {''.join(map(self._piece, text.split()))}"
        # Guessing unknown words (HMM) cuts a name differently in each sentence, so it is off.
        chinese = " ".join(self._jieba(simplified("\n".join(parts[1::2])), False))
        parts[::2], parts[1::2] = map(self._piece, parts[::2]), f"{chinese} ".split("\n ")
        return f" {''.join(parts)}"

    def _cut_piece(self, piece: str) -> str:
        """For what stands between spaces, or between Chinese. Most pieces have been met before."""
        if (words := piece.split()) != [piece]:
            return "".join(map(self._piece, words))
        if self._acronym and len(parts := self._acronym.split(unicodedata.normalize("NFKC", piece))) > 1:
            return "".join(f"{part} " if place % 2 else self.cut(part)[1:] for place, part in enumerate(parts))
        return "".join(map(self._normal_form, _TOKEN.findall(fold(piece))))

    def _normal_form(self, token: str) -> str:
        if HAN_RUN.match(token):  # folding made it so
            return self.cut(token)[1:]
        if token in ",;:!?。、|.":
            return f"{BREAK} "
        token = _SINGULARS.get(token, token)
        return f"{_stem(token) if len(token) > 3 else token} "  # the stem of "ios" would be "io"
