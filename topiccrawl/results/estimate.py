"""How many of the waiting links lead to a page that would be saved."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from topiccrawl.reasons import Reason
from topiccrawl.store.archive import Answer
from topiccrawl.text.vector import Floats

# The chance of a saved page is taken to be logistic in the log odds of the link's priority. Every such line is weighed
# by how well it fits the latest requests. The priors, and the doubt that remains, come from benchmarks/estimate.py.
OFFSET, OFFSET_SPREAD = -0.8, 1.5
SLOPE, SLOPE_SPREAD = 1.35, 0.25
DOUBT = 1.1  # in log odds: the links that wait are not quite like those that were chosen
LATEST_SHARE, MIN_LATEST, MAX_LATEST = 0.6, 30, 2000
LINES = 4000
INTERVAL = (0.1, 0.5, 0.9)


class Estimate(NamedTuple):
    low: int
    likely: int
    high: int


def estimate_waiting(answers: Sequence[Answer], waiting: Iterable[tuple[float, int]]) -> Estimate:
    return estimate([(answer.priority, answer.verdict == Reason.SAVED) for answer in answers], waiting)


def estimate(fetched: Sequence[tuple[float, bool]], waiting: Iterable[tuple[float, int]]) -> Estimate:
    """From each request's priority and whether its page was saved, in order, and the waiting links by priority."""
    ranked = [row for row in fetched if row[0] <= 1]  # seeds and redirects were not chosen by their priority
    latest = np.array(ranked[-int(np.clip(LATEST_SHARE * len(ranked), MIN_LATEST, MAX_LATEST)) :]).reshape(-1, 2)
    random = np.random.default_rng(0)
    offsets, slopes = random.normal([[OFFSET], [SLOPE]], [[OFFSET_SPREAD], [SLOPE_SPREAD]], (2, LINES))

    odds, tried, saved = _binned(latest[:, 0], np.ones(len(latest)), latest[:, 1])
    fitted = offsets[:, None] + slopes[:, None] * odds
    fit = (saved * fitted - tried * np.logaddexp(0, fitted)).sum(axis=1)
    chosen = random.choice(LINES, LINES, p=(weights := np.exp(fit - fit.max())) / weights.sum())

    odds, counts = _binned(*np.array(list(waiting), float).reshape(-1, 2).T)
    fitted = (offsets[chosen] + random.normal(0, DOUBT, LINES))[:, None] + slopes[chosen, None] * odds
    totals = random.binomial(counts.astype(int), 1 / (1 + np.exp(-fitted))).sum(axis=1)
    return Estimate(*np.quantile(totals, INTERVAL).round().astype(int).tolist())


def _binned(priorities: Floats, *amounts: Floats) -> list[Floats]:
    """The log odds that occur, to a quarter, and the sum of each amount at those."""
    chances = priorities.clip(0.001, 0.99)
    odds, places = np.unique((4 * np.log(chances / (1 - chances))).round() / 4, return_inverse=True)
    return [odds, *(np.bincount(places, amount, len(odds)).astype(float) for amount in amounts)]
