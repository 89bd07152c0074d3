"""Sets the report's estimate of the relevant pages that wait against the recordings' labels, in simulated crawls."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from statistics import mean, median

from recorded import TASK_FILES, WEBS, Task, serve, tasks
from simulated import for_each, simulation
from tables import print_table

from topiccrawl.results.estimate import Estimate, estimate_waiting
from topiccrawl.store.archive import Archive

SHARES = (0.3, 0.6, 1.0)  # of a task's budget, at which a crawl is stopped


def checks(task: Task) -> list[tuple[Estimate, int]]:
    readings, pairs = {}, []
    for share in SHARES:
        with (
            simulation(task, readings, round(share * task["budget"])) as run,
            closing(Archive(run.crawl.job.out)) as archive,
        ):
            waiting = {serve.key(link.url) for link in archive.links.leased()}
            assert not archive.links.best_stored(), "links wait on disk, and would not be counted"
            pairs.append(
                (estimate_waiting(archive.answers(), archive.waiting()), len(waiting & run.relevant - run.fetched))
            )
    return pairs


def rows(results: list[tuple[Task, list[tuple[Estimate, int]]]]) -> Iterator[list[object]]:
    for name in (*WEBS, "all"):
        pairs = [pair for task, found in results for pair in found if name in (task["web"], "all")]
        ratios = [(guess.likely + 1) / (truth + 1) for guess, truth in pairs]
        inside = mean(float(guess.low <= truth <= guess.high) for guess, truth in pairs)
        yield [name, len(pairs), inside, median(ratios), median(max(ratio, 1 / ratio) for ratio in ratios)]


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", choices=TASK_FILES, default="held_out")
    header = ["Web", "Crawls", "Truth in the range", "Median estimate over truth", "Median factor off"]
    print_table(header, rows(for_each(checks, tasks(parser.parse_args().tasks))))
