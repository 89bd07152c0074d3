"""One max_pages for all the workers."""

from collections import Counter
from math import inf

from topiccrawl.budget import Budget
from topiccrawl.cluster.member import Member, View
from topiccrawl.cluster.store import SharedDatabase
from topiccrawl.visit import Visit


class SharedBudget(Budget):
    """Its figures are those of the last view. Redis has the last word on each request."""

    def __init__(self, member: Member, database: SharedDatabase) -> None:
        super().__init__(0, Counter())
        self._member, self._database = member, database
        self._is_spent = False

    @property
    def left(self) -> float:
        return 0 if self._is_spent else super().left

    def reserve(self, visit: Visit) -> bool:
        super().reserve(visit)
        self._database.held += 1
        self._is_spent = not self._member.reserve(self._database.held)
        return not self._is_spent

    def settle(self, visit: Visit) -> None:
        super().settle(visit)
        self._database.held -= 1

    def update(self, view: View) -> None:
        self._limit, self._is_spent = view.limit - view.held if view.limit else inf, False
        self.answered = view.answered + self._database.held - self._unanswered
