"""The parts of one crawl: chosen by the options, restored from its folder, and saved to it again."""

from contextlib import ExitStack, closing

import orjson

from topiccrawl import resuming
from topiccrawl.browser.needs import Needs
from topiccrawl.budget import Budget
from topiccrawl.errors import UserError
from topiccrawl.frontier.discovery import Discovery
from topiccrawl.frontier.frontier import Frontier
from topiccrawl.frontier.hosts import Hosts
from topiccrawl.frontier.limits import Limits
from topiccrawl.frontier.strategies.choices import chosen_strategy
from topiccrawl.frontier.traps import Traps
from topiccrawl.keywords import topic_keywords
from topiccrawl.learning import Learning
from topiccrawl.logins.sessions import Sessions
from topiccrawl.network.addresses import AddressRules
from topiccrawl.options import Options, choose
from topiccrawl.pace import Pace
from topiccrawl.reasons import LACKS_MEDIA, Reason
from topiccrawl.refresh.round import Round
from topiccrawl.relevance.base import Relevance
from topiccrawl.relevance.choices import ALGORITHMS
from topiccrawl.store.database import Database
from topiccrawl.store.folder import taking
from topiccrawl.store.lines import Lines
from topiccrawl.topic import Topic
from topiccrawl.topic_input import Job


class Parts:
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
        self.sessions = Sessions(job.topic, options, self.hosts)
        self.browser_needs = Needs(options)
        self._resources = ExitStack()
        with taking(job.out, self._resources):
            self._load(afresh)

    def _load(self, afresh: bool) -> None:
        topic, options = self.job.topic, self.options
        self.database = self._resources.enter_context(closing(self._open_database()))
        self.lines = self._resources.enter_context(closing(Lines(self.job.out / "pages.jsonl", self.database)))
        if afresh:
            self.database.hold()
        self._go_alone()
        self.changes = resuming.reconsider(self.database, self.job, options)
        resuming.impose(orjson.loads(self.database.note("rests") or b"{}"), self.hosts)
        self.round = Round(self.database, self.job.refresh)
        if not afresh:
            self._reopen()
        self.verdicts = self.database.verdicts(self.round.counts_from)
        self.budget = self._open_budget()
        self.limits = Limits(topic, options, self.budget.by_site)
        traps = Traps()
        learners = [self.relevance, self.strategy, traps, self.browser_needs]
        self.learning = Learning(self.database, topic, options.model, learners)
        self.learning.restore(but=self.relevance if afresh else None)
        taught = None if afresh else self.database.note(self._taught_note)
        self.needs_teaching = taught is None and bool(topic.examples or topic.counter_examples)
        self.keywords |= orjson.loads(taught or b"{}")
        self._note_scoring()
        self.strategy.resume(self.database.graph())
        self.frontier = Frontier(self.database.links, self.strategy, self.limits, self.hosts, traps)
        self.discovery = Discovery(self.frontier, traps, self.job.follows_links)
        self.round.begin(self.frontier, options.refresh_share)

    def _open_database(self) -> Database:
        return Database(self.job.out / "crawl.db")

    def _go_alone(self) -> None:
        """Redis has no more to add to a folder that was gathered."""
        if self.database.note("shared"):
            self.database.write_note("shared", b"")

    def _open_budget(self) -> Budget:
        return Budget(self.job.max_pages, self.database.site_requests(self.round.counts_from))

    def _reopen(self) -> None:
        """The pages that a login, a browser, mended code or more requests may now give, or give whole."""
        self.sessions.reopen(self.database)
        mendable = [Reason.CRASHED, Reason.SHELL] if self.browser_needs.chromium else [Reason.CRASHED]
        fetches = self.database.last_fetches(*mendable)
        if self.options.images_store or self.options.files_store:
            fetches += [fetch for fetch in self.database.last_fetches(Reason.SAVED) if fetch.detail == LACKS_MEDIA]
        self.database.links.reopen([fetch.link for fetch in fetches])

    def close(self) -> None:
        with self._resources:
            self.frontier.save()
            self.learning.save()
            self.database.write_note("rests", orjson.dumps(resuming.rests(self.hosts)))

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


def _address_rules(topic: Topic, options: Options) -> AddressRules:
    try:
        return AddressRules(topic.named_urls, options.allowed_addresses)
    except ValueError as error:
        raise UserError(f"TOPIC_ALLOWED_ADDRESSES: {error}") from None
