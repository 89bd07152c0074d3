"""One link on its way from the frontier to its record."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from topiccrawl.frontier.link import Link
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.store.pages import StoredPage
from topiccrawl.worker import Failure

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
    parts: dict[str, float] = field(default_factory=dict)  # of the score
    line: bytes | None = None  # of a page that no pipeline records: the scheduler does, when its callback has ended
    earlier: StoredPage | None = None  # what an earlier fetch of the link has read
    version: int = 1
    changed: bool = False  # since then
    validators: str | None = None  # the headers that ask whether the page has changed, as JSON
    over: bool = False

    def receive(self, analysis: Reading | Reason | Failure) -> None:
        if isinstance(analysis, Failure):
            self.conclude(Reason.UNREADABLE, analysis.cause)
        elif isinstance(analysis, Reason):
            self.conclude(analysis)
        else:
            self.page = analysis

    def conclude(self, verdict: Reason, detail: str | None = None) -> None:
        self.verdict, self.detail = verdict, detail
