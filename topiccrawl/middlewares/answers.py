"""What each download showed, before Scrapy turns it into a redirect or a retry."""

from email.utils import parsedate_to_datetime
from time import monotonic, time

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError, IgnoreRequest
from scrapy.http import Response

from topiccrawl.component import Component, again, visit_of
from topiccrawl.failures import certificate_fault, describe
from topiccrawl.frontier.host import Host
from topiccrawl.reasons import Reason
from topiccrawl.visit import BROKE_OFF

OVERLOADED = (429, 503)
HOST_TROUBLE = (*OVERLOADED, 502, 504)


class AnswersMiddleware(Component):
    """Counts answers against the budget, and tells a host's trouble from a page's."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        crawler.signals.connect(self._began, signals.headers_received)

    def process_response(self, request: Request, response: Response) -> Response | Request:
        if not (visit := visit_of(request)):
            return response
        self.crawl.answer(visit, response.status)
        host, now = self.crawl.hosts[visit.link.host], monotonic()
        if response.status not in HOST_TROUBLE:
            host.succeed(request.meta.get("download_latency", 0.0), now)
            self.crawl.hosts.land(visit.link)
            return response
        host.fail(f"HTTP {response.status}", now)
        heed(host, response)
        # A further failure counts against the link only if a request sent since its last one was answered well.
        is_links_fault = response.status != 429 and host.well_at >= request.meta.get("failed_at", 0.0)
        request.meta["failed_at"] = now
        may_retry = self.crawler.settings.getbool("RETRY_ENABLED") and not request.meta.get("dont_retry")
        return again(request) if may_retry and not is_links_fault else response

    def process_exception(self, request: Request, exception: Exception) -> Request | None:
        visit = visit_of(request)
        if not visit or isinstance(exception, IgnoreRequest):
            return None
        visit.conclude(Reason.FAILED, describe(exception))
        if visit.status and isinstance(exception, DownloadTimeoutError | DownloadCancelledError):
            request.meta["dont_retry"] = True  # it would only be too large or too slow again
            return None
        host, for_good = self.crawl.hosts[visit.link.host], bool(certificate_fault(exception))
        host.fail(describe(exception), monotonic(), for_good=for_good)
        # The next try first asks for robots.txt, and so happens only once the host is seen to be up.
        host.rules_expire = 0.0
        return again(request) if for_good else None

    def _began(self, request: Request) -> None:
        """An answer counts from its first line, even if it never ends."""
        if visit := visit_of(request):
            self.crawl.answer(visit, BROKE_OFF)


def heed(host: Host, response: Response) -> None:
    """Do as an overloaded host asks."""
    if response.status in OVERLOADED:
        host.slow_down()
        host.rest(monotonic() + _retry_after(response))


def _retry_after(response: Response) -> float:
    value, date = ((response.headers.get(name) or b"").decode("latin-1").strip() for name in ("Retry-After", "Date"))
    try:
        if value.replace(".", "", 1).isdecimal():
            return float(value)
        # By the host's own clock, which may be wrong.
        return parsedate_to_datetime(value).timestamp() - (parsedate_to_datetime(date).timestamp() if date else time())
    except (ValueError, OverflowError):
        return 0.0
