"""One crawl with no Scrapy in it: what happens to a visit, from its link's turn to its record."""

from collections.abc import Sequence
from time import monotonic

from topiccrawl.duplicates import find_original
from topiccrawl.evidence import NO_EVIDENCE, Cue, Evidence, noted
from topiccrawl.frontier.host import Host
from topiccrawl.frontier.link import LOST, REFRESH_BOOST, Link, State
from topiccrawl.frontier.strategies.base import Outcome
from topiccrawl.parts import Parts
from topiccrawl.reasons import NOT_CONTENT, Reason, Stop
from topiccrawl.recording import record_of
from topiccrawl.relevance.base import Score
from topiccrawl.text import copies
from topiccrawl.urls import random_id, url_id
from topiccrawl.visit import Visit


class Crawl(Parts):
    def plant(self) -> None:
        self.frontier.plant(self.job.topic.seeds)

    def stop_reason(self, now: float) -> Stop | None:
        """Why there is nothing more to do, if that is so."""
        if self.database.fault:
            return Stop.HALTED
        return Stop.MAX_PAGES if self.budget.left <= 0 else self._out_of_links(now)

    def _has_work(self, now: float) -> bool:
        return self._out_of_links(now) is None

    def _out_of_links(self, now: float) -> Stop | None:
        reason = Stop.FINISHED
        for host in self.hosts:
            if host.rank is not None or host.flying:
                if not host.is_lost(now, self.options.outage_wait):
                    return None
                reason = Stop.UNREACHABLE
        return reason

    def take(self, now: float) -> Visit | None:
        link = self.frontier.take(now, self.budget.left) if self.budget.left > 0 and not self.database.fault else None
        if link is None:
            return None
        visit = Visit(link)
        # Tries at many dead hosts would keep the crawl from ever ending.
        is_futile = self.hosts[link.host].is_lost(now, self.options.outage_wait) and not self._has_work(now)
        if not self.budget.reserve(visit) or is_futile:
            self.put_back(visit)
            return None
        self.round.recall(visit)
        return visit

    def book(self, host: Host) -> float:
        """Take the host's next turn for an errand. Returns the seconds until then."""
        return host.book(monotonic())

    def answer(self, visit: Visit, status: int) -> None:
        if self.budget.answered == self.budget.answered_before + 1:
            self.strategy.warm_up()
        self.budget.answer(visit, status)

    def judge(self, visit: Visit) -> None:
        assert visit.page
        score = self.relevance.score(visit.page, Evidence.unpack([visit.link.evidence]))
        visit.score, visit.parts = round(float(score), 4), score.parts if isinstance(score, Score) else {}
        visit.conclude(visit.page.refusal or (Reason.SAVED if visit.score >= self.threshold else Reason.OFF_TOPIC))

    def mark_duplicate(self, visit: Visit) -> None:
        """Of another page, or of its own earlier version."""
        self.round.compare(visit)
        if visit.page and visit.verdict == Reason.SAVED:
            text = copies.Text(visit.page.title, visit.page.text)
            visit.copy_keys = copies.keys(text)
            if original := find_original(self.database, text, visit.copy_keys, visit.page.canonical, visit.link.id):
                visit.conclude(Reason.DUPLICATE, original)

    def finish(self, visit: Visit, line: bytes | None = None) -> None:
        """Record the visit as the link's last, and queue the links of its page."""
        self._end(visit, State.DONE)
        if refused := self.sessions.turned_away(visit):
            self._await_login(visit, refused)
            return
        if not visit.page:
            self.round.compare(visit)
        outcome = self.learn_relevance(visit)
        links, revealed = self.discovery.expand(outcome, REFRESH_BOOST * self.round.is_refresh)
        links += self.discovery.add_sitemaps(outcome, self.hosts[visit.link.host])
        links += self.round.follow_up(visit, revealed, self.frontier)
        if visit.page and visit.page.canonical and visit.verdict == Reason.SAVED:
            links += self.frontier.close(visit.page.canonical, visit.link)
        visit.link.due = 0.0
        is_nothing_new = visit.earlier and visit.verdict in (*NOT_CONTENT, Reason.UNCHANGED, Reason.GONE)
        self.record(visit, links, None if is_nothing_new else line)
        self._pass_on(visit, outcome, revealed)
        self.learning.save_if_due()

    def _pass_on(self, visit: Visit, outcome: Outcome, revealed: Sequence[Link]) -> None:
        """What was learned from a page, for the other workers of a shared crawl."""

    def learn_relevance(self, visit: Visit) -> Outcome:
        score = visit.score or 0.0
        if visit.page and visit.verdict in (Reason.SAVED, Reason.OFF_TOPIC):
            self.relevance.learn(visit.page, score)
        if visit.page and visit.page.refusal in NOT_CONTENT:
            score = 0.0
        return Outcome(visit.link, visit.page, self.relevance.confidence(score), score >= self.threshold)

    def skip(self, visit: Visit, reason: Reason) -> None:
        """The link was refused at the last moment, and no request was made."""
        self._end(visit, State.SKIPPED, reason)
        self.database.links.save([visit.link])

    def put_back(self, visit: Visit) -> None:
        """The link waits for another try."""
        self._end(visit, State.LEASED)
        if visit.status or visit.verdict:
            visit.conclude(Reason.RETRIED, visit.detail)
            self.record(visit)

    def redirect(self, visit: Visit, url: str, boost: int, request: bytes | None, again: bool) -> Link | None:
        """End the visit, and queue its target in its place. None if that is fetched already, unless `again`."""
        source = visit.link
        is_private = request == LOST and source.id != url_id(source.url)  # as an example is: so is its target
        key = random_id() if is_private else url_id(url)
        visit.conclude(Reason.REDIRECT, url)
        self._end(visit, State.DONE)
        if self.sessions.is_sent_to_login(source, url):
            self._await_login(visit, [source])
            return None
        if key != source.id:
            source.due = 0.0
        target = source if key == source.id else self.frontier.find([key]).get(key)
        if target is None:
            target = self.frontier.new_link(key, url, source.depth, source.tunnel, source.parent_url, source.anchor)
            target.evidence, target.traits, target.branch = source.evidence, source.traits, source.branch
        elif not (self.frontier.is_open(target) or (again and target.state == State.DONE)):
            if target.state != State.DONE:
                self.sessions.follow(source, target)
            self.record(visit)
            return None
        target.depth, target.tunnel = min(target.depth, source.depth), min(target.tunnel, source.tunnel)
        target.boost, target.request = boost, target.request if request is None else request
        self.frontier.admit([target])
        self.sessions.follow(source, target)
        self.record(visit, [target])
        return target

    def add(self, link: Link, parent: Visit | None) -> None:
        """Queue a link that a spider asked for. It is ranked by what is known of the page that asked."""
        will_be_seen = parent and not parent.over and parent.page and link.id in parent.page.links.ids
        if parent and not will_be_seen and link.evidence == NO_EVIDENCE:
            link.evidence = noted({Cue.PARENT: self.relevance.confidence(parent.score or 0.0)})
        self.frontier.admit([link])
        self.database.links.save([link])
        self.frontier.tidy()

    def _end(self, visit: Visit, state: State, reason: Reason | None = None) -> None:
        self.budget.settle(visit)
        self.frontier.give_up(visit.link, state, reason)

    def _await_login(self, visit: Visit, links: list[Link]) -> None:
        for link in links:
            self.sessions.hold(link)
        visit.conclude(Reason.TURNED_AWAY, visit.detail)
        self.record(visit, links)

    def record(self, visit: Visit, links: Sequence[Link] = (), line: bytes | None = None) -> None:
        visit.link.attempts += 1
        record = record_of(visit, links, line, self.round.number)
        self.database.commit(record)
        self.verdicts[record.fetch.verdict] += not self.database.fault
        if visit.status:
            self.pace.count(visit.page.title if visit.page and visit.verdict == Reason.SAVED else None)
        self.frontier.tidy()
