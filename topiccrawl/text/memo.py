"""A cache for the calls that are made for every word of every page."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

SIZE = 120_000
MAX_KEY = 24  # a longer text is unlikely to come again


class Memo(dict[str, T]):
    """`map(memo.__getitem__, words)` takes half the time of an lru_cache."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, key: str) -> T:
        value = self._function(key)
        if len(self) > SIZE:
            self.clear()
        if len(key) <= MAX_KEY:
            self[key] = value
        return value
