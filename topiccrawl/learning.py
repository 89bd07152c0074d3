"""Keeps what a crawl's learners know in crawl.db."""

from time import monotonic

import orjson

from topiccrawl.memory import Learner, pack, unpack
from topiccrawl.store.database import Database
from topiccrawl.topic import Topic
from topiccrawl.urls import digest

SECONDS = 10.0  # a crash costs at most this much learning, and no page


class Learning:
    """What was learned for one meaning of the topic is not used for another."""

    def __init__(self, database: Database, topic: Topic, model: str | None, learners: list[Learner]) -> None:
        self._database = database
        meaning = topic.model_dump(include={"keywords", "description", "examples", "counter_examples"})
        self.prefix = f"learned/{digest(orjson.dumps([meaning, model], option=orjson.OPT_SORT_KEYS)):x}"
        self._learners = {f"{self.prefix}/{type(learner).__qualname__}": learner for learner in learners}
        self._saved_at = monotonic()

    def restore(self, *, but: Learner | None = None) -> None:
        for name, learner in self._learners.items():
            if learner is not but and (stored := self._database.note(name)):
                learner.restore(unpack(stored))

    def save_if_due(self) -> None:
        if monotonic() > self._saved_at + SECONDS:
            self.save()

    def save(self) -> None:
        for name, learner in self._learners.items():
            if memory := learner.memory():
                self._database.write_note(name, pack(memory))
        self._saved_at = monotonic()
