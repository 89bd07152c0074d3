"""What a person types, as phrases. No character is syntax but the quotation mark."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from topiccrawl.text.words import BREAK, HAN, Segmenter

MAX_QUERY = 300  # characters
MAX_RESULTS = 10_000  # that paging reaches

_QUOTED = re.compile(r'["“”＂「」]([^"“”＂「」]*)["“”＂「」]|([^\s"“”＂「」]+)')
_TYPED_AS_ONE = re.compile(f"[^{HAN}{BREAK}]+(?![^ {BREAK}])|[^ {BREAK}]+")
_UNIT = re.compile(f"[{HAN}]|[^{HAN} ]+")

Phrase = tuple[str, ...]
"""Words as the crawl cuts them."""


class Search(BaseModel):
    """The parameters of the page, the API and the feed, and the options of the command."""

    model_config = ConfigDict(frozen=True)

    q: Annotated[str, Field(max_length=MAX_QUERY)] = ""
    site: str = ""
    crawl: str = ""
    since: date | None = None
    until: date | None = None
    sort: Literal["best", "newest"] = "best"
    page: Annotated[int, Field(ge=1)] = 1
    size: Annotated[int, Field(ge=1, le=100)] = 10

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if value not in ("", None)}

    @model_validator(mode="after")
    def _is_in_reach(self) -> "Search":
        if self.page * self.size > MAX_RESULTS:
            raise ValueError(f"paging ends at {MAX_RESULTS:,} results. Narrow the search, or read pages.jsonl")
        return self


def phrases(query: str, segmenter: Segmenter) -> list[Phrase]:
    """A page must have each. Outside quotes every Chinese word is one, and so is what is typed as one: Node.js."""
    found: list[Phrase] = []
    for quoted, bare in _QUOTED.findall(query):
        cut = segmenter.cut(quoted or bare).strip(f" {BREAK}")
        found += [tuple(part.split()) for part in ([cut] if quoted else _TYPED_AS_ONE.findall(cut))]
    return list(dict.fromkeys(filter(None, found)))


def units(cut: str) -> list[str]:
    """Latin words and single Chinese characters: however a sentence was cut, a phrase in it has the same."""
    return _UNIT.findall(cut)
