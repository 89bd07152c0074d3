"""Learns during the crawl which links pay off."""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

import numpy as np

from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Outcome, Strategy
from topiccrawl.frontier.strategies.feeds import Feeds, are_feeds
from topiccrawl.frontier.strategies.kin import Kin
from topiccrawl.frontier.strategies.predictor import Predictor
from topiccrawl.frontier.strategies.signals import Belief, Features, features
from topiccrawl.memory import Memory, nested, part
from topiccrawl.options import Options
from topiccrawl.text.profile import Profile
from topiccrawl.text.vector import Floats, Vector
from topiccrawl.topic_input import Job
from topiccrawl.urls import site

# A page's lead is what the links that it revealed promise above this margin...
MARGIN = 0.2
# ...and a little for each of them, however poor: that is what keeps a crawl turning the pages of a list.
NEW_LINK = 0.011
MAX_NEW_LINKS = 0.13

# The pages whose words go into the profile, by confidence.
SURELY_ON, SURELY_OFF = 0.6, 0.2

KIN_MEMORY = 5000  # pages

# The models learn from each page at first, and from more as one page comes to matter less.
BATCH_SCALE, MAX_BATCH = 75, 200

# Between them, the seeds' sites get this share of the budget whatever their links promise.
TRIAL_SHARE, MAX_TRIAL = 0.3, 30


class _Lesson(NamedTuple):
    link: Link
    hit: float
    dead: bool
    words: Vector | None  # of a page of content
    revealed: Sequence[Link]


class Adaptive(Strategy):
    """A link's priority is the chance that its page exists, and is relevant or leads to relevant ones."""

    predicts = True

    def __init__(self, job: Job, options: Options) -> None:
        super().__init__(job, options)
        self._profile, self._kin, self._feeds = Profile(), Kin(), Feeds()
        self._predictors = self._hit, self._lead, self._dead = [Predictor(field) for field in Belief._fields]
        self._batch: list[_Lesson] = []
        self._fetched = 0
        self._met_dead = False  # until then, that model has nothing to learn
        sites = {site(seed) for seed in job.topic.seeds}
        trial = min(int(TRIAL_SHARE * job.max_pages / (len(sites) or 1)), MAX_TRIAL) if job.max_pages else MAX_TRIAL
        self._trials = Counter(dict.fromkeys(sites, trial) if len(sites) > 1 and trial > 1 else {})

    def warm_up(self) -> None:
        import_module("sklearn.linear_model")

    def rank(self, links: Sequence[Link]) -> Floats:
        priority = self._promise(links)
        if places := are_feeds(links):
            priority[places] = self._feeds.rank([links[place] for place in places])
        if hosts := self._trials and {host for host in {link.host for link in links} if site(host) in self._trials}:
            on_trial = np.array([link.host in hosts for link in links])
            priority[on_trial] = 0.99 + 0.01 * priority[on_trial]
        return priority

    def learn(self, outcome: Outcome, revealed: Sequence[Link]) -> bool:
        self._fetched += 1
        self._count_trial(site(outcome.link.url))
        page = outcome.page
        if are_feeds([outcome.link]):
            is_index = revealed and len(are_feeds(revealed)) == len(revealed)
            if not is_index:
                self._feeds.learn(outcome.link, self._promise(revealed))
            return True
        words = page.body.vector if page and not page.refusal else None
        self._batch.append(_Lesson(outcome.link, outcome.confidence, page is None, words, revealed))
        if self._fetched % KIN_MEMORY == 0:
            self._kin.fade()
        if len(self._batch) < min(int((1 + self._fetched / BATCH_SCALE) ** 1.7), MAX_BATCH):
            return False
        self._train(self._batch)
        self._batch = []
        return True

    def explain(self, link: Link) -> dict[str, dict[str, float]]:
        if are_feeds([link]):
            return {"It is a feed or a sitemap, ranked by the best entries of the last ones like it": {}}
        known = features([link], self._profile, self._kin)
        hit, lead, dead = (float(predictor.predict(known)[0]) for predictor in self._predictors)
        heading = f"By all that it has learned since: {hit:.0%} relevant, {lead:.0%} leads to more, {dead:.0%} dead"
        return {heading: {}, "What the first of those rests on, in log odds": self._hit.explain(known)}

    def memory(self) -> Memory:
        weights = {field: predictor.weights for field, predictor in zip(Belief._fields, self._predictors, strict=True)}
        trials = {"trial_sites": np.array(list(self._trials), str), "trials": np.array(list(self._trials.values()))}
        counts = {"fetched": np.array(self._fetched), "kin": self._kin.counts}
        parts = nested("profile", self._profile.memory()) | nested("feeds", self._feeds.memory())
        return weights | trials | counts | parts

    def restore(self, memory: Memory) -> None:
        for field, predictor in zip(Belief._fields, self._predictors, strict=True):
            predictor.weights = memory[field]
        self._profile.restore(part("profile", memory))
        self._feeds.restore(part("feeds", memory))
        self._fetched, self._kin.counts = int(memory["fetched"]), memory["kin"]
        self._trials = Counter(dict(zip(memory["trial_sites"].tolist(), memory["trials"].tolist(), strict=True)))

    def _promise(self, links: Sequence[Link]) -> Floats:
        known = features(links, self._profile, self._kin)
        hit, lead, dead = (predictor.predict(known) for predictor in self._predictors)
        return np.asarray((hit + (1 - hit) * lead) * (1 - dead))

    def _count_trial(self, name: str) -> None:
        if name in self._trials:
            self._trials[name] -= 1
            if not self._trials[name]:
                del self._trials[name]

    def _leads(self, batch: list[_Lesson]) -> Floats:
        counts = np.array([len(lesson.revealed) for lesson in batch])
        known = features([link for lesson in batch for link in lesson.revealed], self._profile, self._kin)
        promise = self._hit.predict(known) * (1 - self._dead.predict(known))
        sums = np.bincount(np.arange(len(batch)).repeat(counts), (promise - MARGIN).clip(min=0), len(batch))
        return np.asarray(np.minimum(sums + np.minimum(NEW_LINK * counts, MAX_NEW_LINKS), 1))

    def _train(self, batch: list[_Lesson]) -> None:
        """The models see each link as it looked before its page was known."""
        known, leads = features([lesson.link for lesson in batch], self._profile, self._kin), self._leads(batch)
        hits, dead = np.array([(lesson.hit, lesson.dead) for lesson in batch], float).T
        self._met_dead |= bool(dead.any())
        if self._met_dead:
            self._dead.learn(known, dead)
        if (alive := dead == 0).any():  # a dead link says nothing about the topic
            living = Features(known.signals[alive], known.columns[alive])
            self._hit.learn(living, hits[alive])
            self._lead.learn(living, leads[alive])
        self._kin.add([lesson.link for lesson in batch], hits, dead)
        for _, hit, _, words, _ in batch:
            if words and not SURELY_OFF <= hit <= SURELY_ON:
                self._profile.add(words, hit > SURELY_ON, max(hit, 1 - hit))
