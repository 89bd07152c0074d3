"""The last word before a download."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from topiccrawl.component import Component, visit_of
from topiccrawl.failures import describe
from topiccrawl.logins.doors import is_logout
from topiccrawl.reasons import Reason
from topiccrawl.urls import resolve


class LimitsMiddleware(Component):
    """Applies depth, tunnel length, the priority floor, scope and the budget to every request, and reports failures.

    The frontier asks the same rules first, so that a hopeless link never becomes a Request.
    """

    def process_request(self, request: Request) -> None:
        if request.meta.get("is_robotstxt_request"):
            return
        if visit := visit_of(request):
            if reason := self.crawl.limits.at_turn(visit.link):
                self.crawl.skip(visit, reason)
        elif self.crawl.budget.left <= 0:
            reason = Reason.BUDGET
        elif not (url := resolve(request.url)):
            reason = Reason.FILE_TYPE
        elif "for_page" in request.meta:  # a page's images and scripts are often on another domain
            reason = Reason.LOGOUT if is_logout(url) else None
        else:
            reason = self.crawl.limits.out_of_scope(url)
        if reason:
            raise IgnoreRequest(reason)

    def process_exception(self, request: Request, exception: Exception) -> None:
        if visit := visit_of(request):
            visit.conclude(Reason.FAILED, describe(exception))
