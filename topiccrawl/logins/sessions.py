"""Notices when a host for which the user gave a login asks for one all the same."""

import logging
from collections import Counter

from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.link import Link, State
from topiccrawl.logins.doors import is_login, is_login_host
from topiccrawl.options import Options
from topiccrawl.reasons import Reason
from topiccrawl.store.database import Database
from topiccrawl.topic import Topic
from topiccrawl.urls import hostname, origin
from topiccrawl.visit import Visit

logger = logging.getLogger(__name__)

EXPIRED_AFTER = 5  # refusals in a row. Fewer may be a part of the site that the account cannot see
REFUSED = (401, 403)


class Sessions:
    def __init__(self, topic: Topic, options: Options, hosts: Hosts) -> None:
        self._hosts, self._headers, self._cookies = hosts, topic.host_headers, topic.cookies
        self._domain = options.login_domain
        self._any = bool(self._headers or self._cookies or self._domain)
        self._seed_hosts = set(map(hostname, topic.seeds)) if self._any else set()
        self._refusals: Counter[str] = Counter()
        self._walls: set[str] = set()  # login pages whose URLs do not say so, without their queries
        self._sources: dict[int, list[Link]] = {}  # by the target of their redirects

    def reopen(self, database: Database) -> None:
        """What was turned away gets another try, also if it was before the user gave a login."""
        database.links.reconsider_skipped(only=Reason.LOGIN)
        if not self._any:
            return
        fetches = database.last_fetches(Reason.WALL, Reason.TURNED_AWAY, Reason.HTTP_ERROR, Reason.REDIRECT)
        walls = {f.url for f in fetches if f.verdict in (Reason.WALL, Reason.TURNED_AWAY) or f.status in REFUSED}
        refused = (f for f in fetches if f.url in walls or f.detail in walls or self._is_door(f.detail or ""))
        database.links.reopen([fetch.link for fetch in refused if self._expects_entry(fetch.url)])

    def is_sent_to_login(self, link: Link, target: str) -> bool:
        return self._expects_entry(link.url) and (self._is_door(target) or target.partition("?")[0] in self._walls)

    def follow(self, source: Link, target: Link) -> None:
        """Remember whose redirect this is, in case it ends at a wall."""
        if self._expects_entry(source.url):
            sources = self._sources.pop(source.id, [source])
            self._sources.setdefault(target.id, []).extend(sources)

    def turned_away(self, visit: Visit) -> list[Link]:
        """The links that have met a wall, if any have: the visit's own, or those that redirected to it."""
        links = self._sources.pop(visit.link.id, [visit.link])
        if not self._expects_entry(links[0].url):
            return []
        if visit.verdict != Reason.WALL and visit.status not in REFUSED:
            if visit.status < 400:
                del self._refusals[links[0].host]
            return []
        if visit.link not in links:  # it is fetched again only if they still lead to it
            visit.link.state, visit.link.reason = State.SKIPPED, Reason.WALL
            if visit.verdict == Reason.WALL:
                self._walls.add(visit.link.url.partition("?")[0])
        return links

    def hold(self, link: Link) -> None:
        """It waits for the next run, where it goes last. After several, so do all the links of its host."""
        link.state, link.reason, link.boost = State.SKIPPED, Reason.LOGIN, link.boost if link.is_seed else -1
        self._refusals[link.host] += 1
        if self._refusals[link.host] >= EXPIRED_AFTER and not self._hosts[link.host].refusal:
            self._hosts[link.host].refusal = Reason.LOGIN
            logger.warning("The login to %s has expired, or is refused. Its links wait for a resume.", link.host)

    def _is_door(self, url: str) -> bool:
        """A host that the user has named is a site, though it be cas.cn."""
        return is_login(url) or (is_login_host(url) and hostname(url) not in self._seed_hosts)

    def _expects_entry(self, url: str) -> bool:
        if not self._any or self._is_door(url):
            return False
        name = hostname(url)
        has_password = self._domain and f".{url.split('/')[2]}".endswith(f".{self._domain}")
        return bool(
            has_password or origin(url) in self._headers or any(cookie.is_for(name) for cookie in self._cookies)
        )
