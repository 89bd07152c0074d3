"""A running crawl in figures."""

from datetime import timedelta
from typing import NamedTuple, Self

from topiccrawl.crawl import Crawl
from topiccrawl.reasons import Reason
from topiccrawl.results.summary import troubles


class Figures(NamedTuple):
    """Scrapy's stats have each of these as topic/<name>."""

    fetched: int
    max_pages: int
    saved: int
    recent_harvest: float
    requests_a_second: float
    seconds_left: int | None  # until max_pages
    latest_titles: list[str]
    troubles: str

    @classmethod
    def of(cls, crawl: Crawl) -> Self:
        budget, speed = crawl.job.max_pages, crawl.pace.speed
        return cls(
            crawl.budget.answered,
            budget,
            crawl.verdicts[Reason.SAVED],
            round(crawl.pace.harvest, 2),
            round(speed, 2),
            round(max(budget - crawl.budget.answered, 0) / speed) if budget and speed else None,
            list(crawl.pace.titles),
            troubles(crawl),
        )

    @property
    def progress(self) -> str:
        return f"Fetched {self.fetched:,}{f' of {self.max_pages:,}' if self.max_pages else ''}, saved {self.saved:,}"

    @property
    def pace(self) -> str:
        left = "" if self.seconds_left is None else f", {timedelta(seconds=self.seconds_left)} to max_pages"
        return f"recent harvest {self.recent_harvest:.0%}, {self.requests_a_second:.1f} a second{left}"
