"""One link on its way from the frontier to its record."""

from collections.abc import Sequence
from dataclasses import dataclass

from topiccrawl.frontier.link import Link
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason

BROKE_OFF = -1
"""The status of an answer that began and did not end."""


@dataclass(slots=True, eq=False)
class Visit:
    link: Link
    status: int = 0  # of the answer, if one came
    page: Reading | None = None
    score: float | None = None
    verdict: Reason | None = None
    detail: str | None = None  # an error's text, a redirect's target, or the page that this one duplicates
    copy_keys: Sequence[int] = ()
    over: bool = False

    def conclude(self, verdict: Reason, detail: str | None = None) -> None:
        self.verdict, self.detail = verdict, detail
