"""The passage of a page that answers a query, with the query's words marked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from topiccrawl.search.query import Phrase, units
from topiccrawl.text.words import HAN, Segmenter

LENGTH, LEAD = 330, 60  # bytes of a snippet, and of the text before its first mark
STEP = 400  # characters that are looked at together
MAX_PASSAGES = 20  # that have some of the words, in search of one that has all

_SPAN = re.compile(
    rf"[{HAN}]|(?i:\.net\b)|[^\W\d_{HAN}]+(?:\+\+|#)?|\d+(?:\.\d+)*[A-Za-z]*|[,;:!?。，；：！？、]|\.(?!\S)"
)


class Piece(NamedTuple):
    text: str
    marked: bool


class Highlighter:
    def __init__(self, phrases: Sequence[Phrase], segmenter: Segmenter) -> None:
        self._phrases, self._cut = [units(" ".join(phrase)) for phrase in phrases], segmenter.cut

    def snippet(self, text: str, title: str) -> list[Piece]:
        """It looks for the phrases that the title does not show already."""
        shown = self._cut(title).replace(" ", "")
        sought = [phrase for phrase in self._phrases if "".join(phrase) not in shown] or self._phrases
        start = self._best_passage(text, sought)
        passage = " ".join(text[max(start - LEAD, 0) : start + 2 * STEP].split())
        first = next((begin for begin, _ in self._spans(passage, sought)), 0)
        before = passage[:first].encode()[-LEAD:].decode(errors="ignore")
        is_inside = start > 0 or len(before) < first
        before = re.sub(r"^[!-~]+ ", "", before) if is_inside else before
        after = passage[first:].encode()[: LENGTH - LEAD].decode(errors="ignore")
        if len(after) < len(passage) - first:
            after = re.sub(r" [!-~]*$", "", after) + "…"
        return self.mark(f"{'…' * is_inside}{before}{after}")

    def mark(self, text: str) -> list[Piece]:
        pieces, at = list[Piece](), 0
        for begin, end in self._spans(text, self._phrases):
            if pieces and begin <= at:
                pieces[-1] = Piece(pieces[-1].text + text[at:end], True)
            else:
                pieces += [Piece(text[at:begin], False), Piece(text[begin:end], True)]
            at = max(at, end)
        return [piece for piece in (*pieces, Piece(text[at:], False)) if piece.text]

    def _best_passage(self, text: str, sought: list[list[str]]) -> int:
        """Where the first passage with the most of the phrases starts."""
        wanted, having = ["".join(phrase) for phrase in sought], dict[int, int]()
        for start in range(0, len(text) if wanted else 0, STEP):
            letters = self._cut(text[start : start + STEP + LEAD]).replace(" ", "")
            if any(phrase in letters for phrase in wanted):
                passage = text[start : start + STEP + LEAD]
                having[start] = len({self._cut(passage[begin:end]) for begin, end in self._spans(passage, sought)})
                if having[start] >= len(wanted) or len(having) >= MAX_PASSAGES:
                    break
        return max(having, key=having.__getitem__, default=0)

    def _spans(self, text: str, sought: list[list[str]]) -> list[tuple[int, int]]:
        matches = list(_SPAN.finditer(text))
        forms = [self._cut(match[0]).strip() for match in matches]
        return [
            (matches[at].start(), matches[at + len(phrase) - 1].end())
            for at, form in enumerate(forms)
            for phrase in sought
            if form == phrase[0] and forms[at : at + len(phrase)] == phrase
        ]
