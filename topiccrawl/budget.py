"""max_pages: answered requests, and those on their way, which hold their place until they fail."""

from collections import Counter
from math import inf

from topiccrawl.urls import site
from topiccrawl.visit import Visit


class Budget:
    def __init__(self, max_pages: int, by_site: Counter[str]) -> None:
        self._limit: float = max_pages or inf
        self.by_site = by_site  # answered or on their way
        self.answered = self.answered_before = by_site.total()
        self._unanswered = 0

    @property
    def left(self) -> float:
        return self._limit - self.answered - self._unanswered

    def reserve(self, visit: Visit) -> bool:
        """Whether the request may be made. Either way the visit must be settled."""
        self._unanswered += 1
        self.by_site[site(visit.link.url)] += 1
        return True

    def answer(self, visit: Visit, status: int) -> None:
        if not visit.status:
            self._unanswered -= 1
            self.answered += 1
        visit.status = status

    def settle(self, visit: Visit) -> None:
        """The visit is over. If it had no answer, it cost nothing."""
        visit.over = True
        if not visit.status:
            self._unanswered -= 1
            self.by_site[site(visit.link.url)] -= 1
