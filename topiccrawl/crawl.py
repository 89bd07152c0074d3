"""One crawl with no Scrapy in it: joins relevance, the frontier and the store, and keeps the budget."""

import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from math import inf

import numpy as np
import orjson
from filelock import FileLock, Timeout

from topiccrawl import resuming
from topiccrawl.duplicates import find_original
from topiccrawl.errors import UserError
from topiccrawl.evidence import NO_EVIDENCE, Cue, Evidence
from topiccrawl.frontier.frontier import Frontier
from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.limits import Limits
from topiccrawl.frontier.link import Link, State
from topiccrawl.frontier.strategies.base import Outcome
from topiccrawl.frontier.strategies.choices import chosen_strategy
from topiccrawl.frontier.traps import Traps
from topiccrawl.keywords import topic_keywords
from topiccrawl.learning import Learning
from topiccrawl.network.addresses import AddressRules
from topiccrawl.options import Options, choose
from topiccrawl.pace import Pace
from topiccrawl.reasons import NOT_CONTENT, Reason, Stop
from topiccrawl.recording import record_of
from topiccrawl.relevance.base import Relevance, Score
from topiccrawl.relevance.choices import ALGORITHMS
from topiccrawl.store.connection import cannot_write, damaged
from topiccrawl.store.database import Database
from topiccrawl.store.lines import Lines
from topiccrawl.text import copies
from topiccrawl.topic import Topic
from topiccrawl.topic_input import Job
from topiccrawl.urls import site, url_id
from topiccrawl.visit import Visit


class Crawl:
    def __init__(self, job: Job, options: Options, *, afresh: bool = False) -> None:
        """With `afresh`, for a rescore, relevance starts from nothing, and what is written is held back."""
        self.job, self.options = job, options
        self.keywords = topic_keywords(job.topic)
        self.relevance = choose("TOPIC_RELEVANCE", options.relevance, ALGORITHMS, Relevance)(self.keywords, options)  # type: ignore[type-abstract]
        self.strategy = chosen_strategy(job, options)
        self.threshold = self.relevance.threshold if options.threshold is None else options.threshold
        self.addresses = _address_rules(job.topic, options)
        self.hosts = Hosts(options.pace)
        self.pace = Pace()
        self._unanswered = 0
        self._resources = ExitStack()
        try:
            job.out.mkdir(parents=True, exist_ok=True)
            self._resources.enter_context(FileLock(job.out / "crawl.lock", blocking=False))
            self._load(afresh)
        except Timeout:
            raise UserError(f"another crawl is using {job.out}. Stop it, or choose another folder") from None
        except OSError as error:
            raise UserError(f"cannot write to {job.out}: {error.strerror}") from None
        except sqlite3.OperationalError as error:
            raise UserError(cannot_write(job.out / "crawl.db", error)) from None
        except sqlite3.DatabaseError as error:
            raise damaged(job.out / "crawl.db", error) from None

    def _load(self, afresh: bool) -> None:
        topic, options = self.job.topic, self.options
        self.database = self._resources.enter_context(closing(Database(self.job.out / "crawl.db")))
        self.lines = self._resources.enter_context(closing(Lines(self.job.out / "pages.jsonl", self.database)))
        if afresh:
            self.database.hold()
        self.changes = resuming.reconsider(self.database, self.job, options)
        resuming.restore_rests(self.database, self.hosts)
        self.verdicts = self.database.verdicts()
        self.limits = Limits(topic, options, self.database.site_requests())
        self.answered = self.answered_before = self.limits.site_requests.total()
        traps = Traps()
        self.learning = Learning(self.database, topic, options.model, [self.relevance, self.strategy, traps])
        self.learning.restore(but=self.relevance if afresh else None)
        taught = None if afresh else self.database.note(self._taught_note)
        self.needs_teaching = taught is None and bool(topic.examples or topic.counter_examples)
        self.keywords |= orjson.loads(taught or b"{}")
        self._note_scoring()
        self.strategy.resume(self.database.graph())
        self.frontier = Frontier(self.database.links, self.strategy, self.limits, self.hosts, traps)

    def close(self) -> None:
        with self._resources:
            self.frontier.save()
            self.learning.save()
            resuming.keep_rests(self.database, self.hosts)

    def mark_taught(self) -> None:
        """The examples have been learned from. A resume need not fetch them again."""
        self.learning.save()
        self.database.write_note(self._taught_note, orjson.dumps(self.keywords))
        self._note_scoring()

    def _note_scoring(self) -> None:
        self.database.write_note("scoring", orjson.dumps({"keywords": self.keywords, "threshold": self.threshold}))

    @property
    def _taught_note(self) -> str:
        return f"{self.learning.prefix}/{type(self.relevance).__qualname__}/keywords"

    @property
    def has_budget(self) -> bool:
        return self._budget_left > 0

    @property
    def _budget_left(self) -> float:
        """A request that is on its way holds its place in the budget until it fails."""
        return (self.job.max_pages or inf) - self.answered - self._unanswered

    def stop_reason(self, now: float) -> Stop | None:
        """Why there is nothing more to do, if that is so."""
        if self.database.fault:
            return Stop.HALTED
        if not self.has_budget:
            return Stop.MAX_PAGES
        reason = Stop.FINISHED
        for host in self.hosts:
            if host.rank is not None or host.flying:
                if not host.is_lost(now, self.options.outage_wait):
                    return None
                reason = Stop.UNREACHABLE
        return reason

    def has_failed(self, stop: str) -> bool:
        """No seed gave a page, or this run reached no host at all or was halted."""
        if self.database.fault or (stop == Stop.UNREACHABLE and not any(host.answers for host in self.hosts)):
            return True
        return stop in set(Stop) and self.is_barren

    @property
    def is_barren(self) -> bool:
        """Nothing was read. A spider's own callback may have read what is no page."""
        theirs = [Reason.NO_ITEM] if self.job.follows_links else [Reason.NO_ITEM, Reason.NOT_A_PAGE]
        return not self.database.has_pages() and not any(self.verdicts[reason] for reason in theirs)

    def take(self, now: float) -> Visit | None:
        link = self.frontier.take(now, self._budget_left) if self.has_budget and not self.database.fault else None
        if link is None:
            return None
        self._unanswered += 1
        self.limits.site_requests[site(link.url)] += 1
        visit = Visit(link)
        if self.hosts[link.host].is_lost(now, self.options.outage_wait) and self.stop_reason(now):
            self.put_back(visit)  # or tries at many dead hosts would keep the crawl from ever ending
            return None
        return visit

    def answer(self, visit: Visit, status: int) -> None:
        if self.answered == self.answered_before + 1:
            self.strategy.warm_up()
        if not visit.status:
            self._unanswered -= 1
            self.answered += 1
        visit.status = status

    def judge(self, visit: Visit) -> None:
        assert visit.page
        score = self.relevance.score(visit.page, Evidence.unpack([visit.link.evidence]))
        visit.score, visit.parts = round(float(score), 4), score.parts if isinstance(score, Score) else {}
        visit.conclude(visit.page.refusal or (Reason.SAVED if visit.score >= self.threshold else Reason.OFF_TOPIC))

    def mark_duplicate(self, visit: Visit) -> None:
        if visit.page and visit.verdict == Reason.SAVED:
            text = copies.Text(visit.page.title, visit.page.text)
            visit.copy_keys = copies.keys(text)
            if original := find_original(self.database, text, visit.copy_keys, visit.page.canonical):
                visit.conclude(Reason.DUPLICATE, original)

    def finish(self, visit: Visit, line: bytes | None = None) -> None:
        """Record the visit as the link's last, and queue the links of its page."""
        self._end(visit, State.DONE)
        links = self.frontier.expand(self.learn_relevance(visit))
        if visit.page and visit.page.canonical and visit.verdict == Reason.SAVED:
            links += self.frontier.close(visit.page.canonical, visit.link)
        self._record(visit, links, line)
        self.learning.count_page()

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
            self._record(visit)

    def redirect(self, visit: Visit, url: str, boost: int, request: bytes | None, again: bool) -> Link | None:
        """End the visit, and queue its target in its place. None if that is fetched already, unless `again`."""
        source, key = visit.link, url_id(url)
        visit.conclude(Reason.REDIRECT, url)
        self._end(visit, State.DONE)
        target = source if key == source.id else self.frontier.find([key]).get(key)
        if target is None:
            target = self.frontier.new_link(key, url, source.depth, source.tunnel, source.parent_url, source.anchor)
            target.evidence, target.traits, target.branch = source.evidence, source.traits, source.branch
        elif not (self.frontier.is_open(target) or (again and target.state == State.DONE)):
            self._record(visit)
            return None
        target.depth, target.tunnel = min(target.depth, source.depth), min(target.tunnel, source.tunnel)
        target.boost, target.request = boost, request or target.request
        self.frontier.admit([target])
        self._record(visit, [target])
        return target

    def add(self, link: Link, parent: Visit | None) -> None:
        """Queue a link that a spider asked for. It is ranked by what is known of the page that asked."""
        will_be_seen = parent and not parent.over and parent.page and link.id in parent.page.links.ids
        if parent and not will_be_seen and link.evidence == NO_EVIDENCE:
            cues = np.zeros((1, len(Cue)), np.float32)
            cues[0, [Cue.SEEN, Cue.PARENT]] = 1, self.relevance.confidence(parent.score or 0.0)
            link.evidence = Evidence.unpack([link.evidence]).plus(cues).pack()[0]
        self.frontier.admit([link])
        self.database.links.save([link])
        self.frontier.tidy()

    def _end(self, visit: Visit, state: State, reason: Reason | None = None) -> None:
        visit.over = True
        if not visit.status:
            self._unanswered -= 1
            self.limits.site_requests[site(visit.link.url)] -= 1
        self.frontier.give_up(visit.link, state, reason)

    def _record(self, visit: Visit, links: Sequence[Link] = (), line: bytes | None = None) -> None:
        visit.link.attempts += 1
        record = record_of(visit, links, line)
        self.database.commit(record)
        self.verdicts[record.fetch.verdict] += not self.database.fault
        if visit.status:
            self.pace.count(visit.page.title if visit.page and visit.verdict == Reason.SAVED else None)
        self.frontier.tidy()


def _address_rules(topic: Topic, options: Options) -> AddressRules:
    try:
        return AddressRules(topic.named_urls, options.allowed_addresses)
    except ValueError as error:
        raise UserError(f"TOPIC_ALLOWED_ADDRESSES: {error}") from None
