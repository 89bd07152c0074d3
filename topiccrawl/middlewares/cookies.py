"""Scrapy's cookies, starting from the user's."""

from http import cookiejar
from typing import Self

from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares import cookies
from scrapy.http.cookies import CookieJar

from topiccrawl.focus import FOCUSES
from topiccrawl.logins.cookies import Cookie

# Python's default would send a host's own cookies to its subdomains too. No browser does.
_POLICY = {"strict_ns_domain": cookiejar.DefaultCookiePolicy.DomainStrictNonDomain}


class CookiesMiddleware(cookies.CookiesMiddleware):
    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = super().from_crawler(crawler)
        jar = middleware.jars[None] = CookieJar(cookiejar.DefaultCookiePolicy(**_POLICY))  # type: ignore[arg-type]
        for cookie in FOCUSES[crawler].crawl.job.topic.cookies if crawler in FOCUSES else ():
            jar.set_cookie(_for_the_jar(cookie))
        return middleware


def _for_the_jar(cookie: Cookie) -> cookiejar.Cookie:
    is_shared = cookie.subdomains and "." in cookie.domain
    domain = f".{cookie.domain}" if is_shared else cookie.domain if "." in cookie.domain else f"{cookie.domain}.local"
    return cookiejar.Cookie(
        version=0,
        name=cookie.name,
        value=cookie.value.get_secret_value(),
        port=None,
        port_specified=False,
        domain=domain,
        domain_specified=is_shared,
        domain_initial_dot=is_shared,
        path=cookie.path,
        path_specified=True,
        secure=cookie.secure,
        expires=cookie.expires,
        discard=False,
        comment=None,
        comment_url=None,
        rest={},
    )
