"""Takes out each signal in turn, in simulated crawls."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from statistics import mean
from typing import Any
from unittest.mock import patch

import numpy as np
from recorded import WEBS, Task, tasks
from simulated import for_each, simulation
from tables import print_table

from topiccrawl.frontier.strategies import adaptive, signals
from topiccrawl.relevance import learned


def removals() -> Iterator[tuple[str, AbstractContextManager[Any]]]:
    yield "nothing", nullcontext()
    features = signals.features
    for number, name in enumerate(signals.SIGNALS):

        def without(*arguments: Any, column: int = number) -> signals.Features:
            known = features(*arguments)
            known.signals[:, column] = 0
            return known

        if name not in ("bias", "meaning"):
            yield name, patch.object(adaptive, "features", without)
    for trait in signals.TRAIT_STEPS:
        yield f"trait: {trait.name.lower()}", patch.dict(signals.TRAIT_STEPS, {trait: signals.Belief()})
    yield "online learning", patch.object(adaptive.Predictor, "learn", lambda *_: None)
    yield "credit for leads", patch.object(adaptive.Adaptive, "_leads", lambda _, batch: np.zeros(len(batch)))
    yield "patience", patch.object(adaptive.Adaptive, "predicts", False)
    for sign in ("title", "links", "alone", "parents", "likeness"):
        weights = {name: getattr(learned, name)._replace(**{sign: 0}) for name in ("TEACHER", "STUDENT")}
        yield f"relevance: {sign}", patch.multiple(learned, **weights)


def all_removals(task: Task) -> dict[str, tuple[float, float]]:
    """Harvest and F1."""
    readings, results = {}, {}
    for name, removal in removals():
        with removal, simulation(task, readings, task["budget"]) as (_, fetched, saved, relevant):
            found = fetched & relevant
            results[name] = len(found) / task["budget"], 2 * len(found & saved) / max(len(found) + len(saved), 1)
    return results


def main() -> None:
    results = for_each(all_removals, tasks("published") + tasks("tuning"))

    def row(name: str) -> list[object]:
        harvests, f1s = ([mean(r[name][n] for task, r in results if task["web"] == w) for w in WEBS] for n in (0, 1))
        return [name, *harvests, mean(harvests), mean(f1s)]

    print_table(["Without", *WEBS, "Mean harvest", "Mean F1"], map(row, results[0][1]))


if __name__ == "__main__":
    main()
