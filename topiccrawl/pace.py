"""How a crawl has been doing lately."""

from collections import deque
from time import monotonic

RECENT = 100  # requests
TITLES = 5


class Pace:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, bool]] = deque([(monotonic(), False)], RECENT + 1)
        self.titles: deque[str] = deque(maxlen=TITLES)  # of the pages saved last, the newest first

    def count(self, saved_title: str | None) -> None:
        self._recent.append((monotonic(), saved_title is not None))
        if saved_title is not None:
            self.titles.appendleft(saved_title)

    @property
    def harvest(self) -> float:
        """The share of the recent requests that gave a saved page."""
        return sum(saved for _, saved in list(self._recent)[1:]) / max(len(self._recent) - 1, 1)

    @property
    def speed(self) -> float:
        """Requests a second."""
        return (len(self._recent) - 1) / max(monotonic() - self._recent[0][0], 1e-3)
