"""Learns during the crawl which links pay off."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from topiccrawl.frontier.link import Link
from topiccrawl.frontier.strategies.base import Outcome, Strategy
from topiccrawl.frontier.strategies.kin import Kin
from topiccrawl.frontier.strategies.predictor import Predictor
from topiccrawl.frontier.strategies.signals import Belief, Features, features
from topiccrawl.memory import Memory, nested, part
from topiccrawl.options import Options
from topiccrawl.text.profile import Profile
from topiccrawl.text.vector import Floats
from topiccrawl.topic_input import Job
from topiccrawl.urls import site

# A page's lead is what the links that it revealed promise above this margin...
MARGIN = 0.2
# ...and a little for each of them, however poor: that is what keeps a crawl turning the pages of a list.
NEW_LINK = 0.011
MAX_NEW_LINKS = 0.13
LEAD_SCALE = 0.99

# The pages whose words go into the profile, by confidence.
SURELY_ON, SURELY_OFF = 0.6, 0.2

KIN_MEMORY = 5000  # pages

# The models learn from each page at first, and from more as one page comes to matter less.
BATCH_SCALE, MAX_BATCH = 75, 200

# Between them, the seeds' sites get this share of the budget whatever their links promise.
TRIAL_SHARE, MAX_TRIAL = 0.3, 30


class Adaptive(Strategy):
    """A link's priority is the chance that its page exists, and is relevant or leads to relevant ones."""

    predicts = True

    def __init__(self, job: Job, options: Options) -> None:
        super().__init__(job, options)
        self._profile, self._kin = Profile(), Kin()
        self._predictors = self._hit, self._lead, self._dead = [Predictor(field) for field in Belief._fields]
        self._batch: list[tuple[Features, Belief]] = []
        self._fetched = 0
        self._met_dead = False  # until then, that model has nothing to learn
        sites = {site(seed) for seed in job.topic.seeds}
        trial = min(int(TRIAL_SHARE * job.max_pages / len(sites)), MAX_TRIAL) if job.max_pages else MAX_TRIAL
        self._trials = Counter(dict.fromkeys(sites, trial) if len(sites) > 1 and trial > 1 else {})

    def rank(self, links: Sequence[Link]) -> Floats:
        known = features(links, self._profile, self._kin)
        hit, lead, dead = (predictor.predict(known) for predictor in self._predictors)
        priority = (hit + (1 - hit) * lead) * (1 - dead)
        if self._trials:
            on_trial = np.array([site(link.url) in self._trials for link in links])
            priority[on_trial] = 0.99 + 0.01 * priority[on_trial]
        return priority

    def learn(self, outcome: Outcome, revealed: Sequence[Link]) -> bool:
        self._fetched += 1
        self._count_trial(site(outcome.link.url))
        truth = Belief(outcome.confidence, self._lead_of(revealed), outcome.page is None)
        self._batch.append((features([outcome.link], self._profile, self._kin), truth))
        self._kin.add(outcome.link, truth.hit, truth.dead)
        if self._fetched % KIN_MEMORY == 0:
            self._kin.fade()
        if outcome.page and not outcome.page.refusal and not SURELY_OFF <= outcome.confidence <= SURELY_ON:
            on_topic = outcome.confidence > SURELY_ON
            self._profile.add(
                outcome.page.body.vector, on_topic, outcome.confidence if on_topic else 1 - outcome.confidence
            )
        if len(self._batch) < min(int((1 + self._fetched / BATCH_SCALE) ** 1.7), MAX_BATCH):
            return False
        self._train()
        return True

    def memory(self) -> Memory:
        weights = {field: predictor.weights for field, predictor in zip(Belief._fields, self._predictors, strict=True)}
        trials = {"trial_sites": np.array(list(self._trials), str), "trials": np.array(list(self._trials.values()))}
        counts = {"fetched": np.array(self._fetched), "kin": self._kin.counts}
        return weights | trials | counts | nested("profile", self._profile.memory())

    def restore(self, memory: Memory) -> None:
        for field, predictor in zip(Belief._fields, self._predictors, strict=True):
            predictor.weights = memory[field]
        self._profile.restore(part("profile", memory))
        self._fetched, self._kin.counts = int(memory["fetched"]), memory["kin"]
        self._trials = Counter(dict(zip(memory["trial_sites"].tolist(), memory["trials"].tolist(), strict=True)))

    def _count_trial(self, name: str) -> None:
        if name in self._trials:
            self._trials[name] -= 1
            if not self._trials[name]:
                del self._trials[name]

    def _lead_of(self, revealed: Sequence[Link]) -> float:
        if not revealed:
            return 0.0
        known = features(revealed, self._profile, self._kin)
        promise = self._hit.predict(known) * (1 - self._dead.predict(known))
        lead = LEAD_SCALE * float((promise - MARGIN).clip(min=0).sum()) + min(NEW_LINK * len(revealed), MAX_NEW_LINKS)
        return min(lead, 1.0)

    def _train(self) -> None:
        rows, beliefs = zip(*self._batch, strict=True)
        self._batch = []
        known = Features(*map(np.vstack, zip(*rows, strict=True)))
        hits, leads, dead = np.array(beliefs, float).T
        self._met_dead |= bool(dead.any())
        if self._met_dead:
            self._dead.learn(known, dead)
        if (alive := dead == 0).any():  # a dead link says nothing about the topic
            living = Features(known.signals[alive], known.traits[alive])
            self._hit.learn(living, hits[alive])
            self._lead.learn(living, leads[alive])
