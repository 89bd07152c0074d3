"""Has the pages that need it rendered, and analysed again."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING
from weakref import ref

from scrapy.crawler import Crawler

from topiccrawl.browser.needs import Needs
from topiccrawl.page.download import Download
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason
from topiccrawl.visit import Visit
from topiccrawl.worker import Failure

if TYPE_CHECKING:
    from topiccrawl.browser.chromium import Chromium

Analysis = Reading | Reason | Failure


class OutOfBudget(Exception):
    """The page needs requests that this run cannot make."""


class Renderer:
    def __init__(self, crawler: Crawler, needs: Needs, analyse: Callable[[Download], Awaitable[Analysis]]) -> None:
        self._crawler = ref(crawler)  # or focus.FOCUSES would keep it for ever
        self._needs, self._analyse = needs, analyse
        self._chromium: Chromium | None = None

    async def improve(self, visit: Visit, download: Download, analysis: Analysis) -> Analysis:
        """Raises OutOfBudget, or UserError if Chromium does not start."""
        if not isinstance(analysis, Reading) or not self._needs.chromium:
            return analysis
        if self._needs.wants(visit.link.host, shell := analysis):
            visit.validators = None  # the shell stays the same when its page changes
            rendered = await self._browser(self._needs.chromium).render(download)
            analysis = rendered if isinstance(rendered, Failure) else await self._analyse(rendered)
            if not isinstance(analysis, Reading):
                return analysis
            self._needs.learn(visit.link.host, shell, analysis)
        # No browser would do more for it, so the next run does not try.
        if analysis.refusal == Reason.SHELL:
            return analysis._replace(refusal=Reason.NO_TEXT, bars=[Reason.NO_TEXT, *analysis.bars[1:]])
        return analysis

    async def close(self) -> None:
        if self._chromium:
            await self._chromium.close()

    def _browser(self, program: str) -> "Chromium":
        from topiccrawl.browser.chromium import Chromium  # the `browser` extra

        crawler = self._crawler()
        assert crawler
        self._chromium = self._chromium or Chromium(crawler, program)
        return self._chromium
