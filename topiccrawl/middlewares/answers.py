"""What each download showed, before Scrapy turns it into a redirect or a retry."""

from time import monotonic

from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from topiccrawl.component import Component, visit_of
from topiccrawl.failures import describe
from topiccrawl.reasons import Reason


class AnswersMiddleware(Component):
    """Counts answers against the budget, and keeps track of each host's health."""

    def process_response(self, request: Request, response: Response) -> Response:
        if visit := visit_of(request):
            self.crawl.answer(visit, response.status)
            self.crawl.hosts[visit.link.host].succeed()
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        visit = visit_of(request)
        if visit and not visit.status and not isinstance(exception, IgnoreRequest):
            visit.conclude(Reason.FAILED, describe(exception))
            self.crawl.hosts[visit.link.host].fail(describe(exception), monotonic())
