"""Every rule that can refuse a link."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import unquote

from topiccrawl.frontier.link import LOST, REFRESH_BOOST, Link
from topiccrawl.frontier.strategies.feeds import are_feeds
from topiccrawl.logins.doors import is_logout
from topiccrawl.options import Options
from topiccrawl.reasons import Reason
from topiccrawl.topic import Topic
from topiccrawl.urls import hostname, origin, site

_NOT_PAGES = re.compile(
    r"""[^?]*/[^/?]*\.(?: jpe?g|png|gif|webp|avif|bmp|ico|svg|tiff?|psd|heic|eps
                        | mp[34g]|mpeg|m4[av]|avi|mov|mkv|web[ma]|wm[av]|flv|flac|wav|og[gv]|aac|rmvb|swf|m3u8
                        | zip|rar|7z|tar|t?gz|bz2|xz|zst|iso|img|dmg|exe|msi|apk|ipa|deb|rpm|jar|whl|bin|torrent
                        | doc|xlsx?|pptx?|od[tsp]|rtf|wps|epub|mobi|caj|csv
                        | css|woff2?|ttf|otf|eot )(?:\?|$)
      | [^?]*/(?:js|scripts?|static|assets|dist)/[^?]*\.js(?:\?|$)   # /wiki/Node.js is a page
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Limits:
    def __init__(self, topic: Topic, options: Options, site_requests: Counter[str]) -> None:
        self._options = options
        self._domains = topic.domains
        self._allow = [re.compile(pattern) for pattern in topic.allow_urls]
        self._deny = [re.compile(pattern) for pattern in topic.deny_urls]
        self._seeds = frozenset(topic.named_urls)
        self._in_domains = lru_cache(maxsize=2**14)(self._look_up_domain)
        self._site_requests = site_requests
        self.is_elsewhere: Callable[[str], bool] | None = None  # in a shared crawl: another worker has this host

    def out_of_scope(self, url: str) -> Reason | None:
        """What the URL alone shows. A seed is in scope because the user named it."""
        if url in self._seeds:
            return None
        if not self._in_domains(origin(url)):
            return Reason.OFF_SITE
        if 0 < self._options.url_length_limit < len(url):
            return Reason.URL_TOO_LONG
        if self._allow or self._deny:
            spellings = {url, unquote(url)}
            if any(rule.search(text) for rule in self._deny for text in spellings):
                return Reason.URL_RULE
            if self._allow and not any(rule.search(text) for rule in self._allow for text in spellings):
                return Reason.URL_RULE
        return None

    def on_arrival(self, link: Link) -> Reason | None:
        """What keeps a link out of the queue."""
        if reason := self.out_of_scope(link.url):
            return reason
        if link.request is None and not link.is_seed:
            if _NOT_PAGES.match(link.url, len(link.host)) and not are_feeds([link]):
                return Reason.FILE_TYPE
            if is_logout(link.url, link.anchor):
                return Reason.LOGOUT
        is_elsewhere = self.is_elsewhere and link.request != LOST and self.is_elsewhere(link.host)
        return self._too_far(link) or (Reason.ELSEWHERE if is_elsewhere else None)

    def at_turn(self, link: Link) -> Reason | None:
        """What keeps a link from being fetched now."""
        is_ranked = link.boost in (0, REFRESH_BOOST) and not link.due
        if is_ranked and 0 <= link.priority - link.boost < self._options.min_priority:
            return Reason.LOW_PRIORITY
        return self.on_arrival(link)

    def site_is_full(self, url: str) -> bool:
        return 0 < self._options.site_max_pages <= self._site_requests[site(url)]

    def _too_far(self, link: Link) -> Reason | None:
        if 0 < self._options.depth_limit < link.depth:
            return Reason.TOO_DEEP
        if self._options.tunnel_limit is not None and link.tunnel > self._options.tunnel_limit:
            return Reason.TUNNEL
        return None

    def _look_up_domain(self, host: str) -> bool:
        labels = hostname(f"{host}/").split(".")
        return not self._domains or any(".".join(labels[n:]) in self._domains for n in range(len(labels)))
