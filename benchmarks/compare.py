"""Compares the strategies, the relevance algorithms and the peers in real crawls of the recorded webs."""

import sys
from argparse import ArgumentParser
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from recorded import TASK_FILES, WEBS, Task, measure, own, peer, serve, tasks, web
from tables import print_table

from topiccrawl.frontier.strategies.choices import STRATEGIES
from topiccrawl.relevance.choices import ALGORITHMS

Run = dict[str, Any]
SHARES = np.linspace(0, 1, 101)  # of the budget

parser = ArgumentParser(description=__doc__)
parser.add_argument("--tasks", choices=TASK_FILES, default="published")
parser.add_argument("--strategies", nargs="*", default=list(STRATEGIES))
parser.add_argument("--algorithms", nargs="*", default=list(ALGORITHMS))
parser.add_argument("--peers", nargs="*", default=["stock", "shark", "anchors"])
parser.add_argument("--runs", type=int, default=1)
parser.add_argument("--latency", type=float, default=0.0)
parser.add_argument("--webs", nargs="*", default=WEBS)
parser.add_argument("--model", default="", help="for TOPIC_MODEL")
parser.add_argument("--plot", type=Path, help="draw relevant pages against requests into this file")
arguments = parser.parse_args()
WEBS = arguments.webs


@cache
def server(name: str) -> Any:
    return serve.Server(web(name), latency=arguments.latency)


def crawl(task: Task, command: list[str]) -> Run:
    row = measure.run(task, server(task["web"]), command, task["budget"])
    unseen = measure.on_topic(web(task["web"]), task["labels"])
    requests = [name for _, name in server(task["web"]).log if not name.endswith("/robots.txt")]
    found = [0, *accumulate(name in unseen and not unseen.remove(name) for name in requests)]
    curve = np.interp(SHARES * task["budget"], range(len(found)), found) / task["budget"]
    print(task["web"], task["name"], *(f"{name} {row[name]:.3f}" for name in ("harvest", "F1")), file=sys.stderr)
    return {**row, "web": task["web"], "curve": curve}


@cache
def runs(*command: str) -> list[Run]:
    chosen = [task for task in tasks(arguments.tasks) if task["web"] in WEBS]
    return [crawl(task, list(command)) for task in chosen for _ in range(arguments.runs)]


def by_web(results: list[Run], column: str) -> list[Any]:
    return [np.mean([run[column] for run in results if run["web"] == name], axis=0) for name in WEBS]


def draw(crawlers: dict[str, list[str]]) -> None:
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    panels = figure.subplots(1, len(WEBS))
    for name, command in crawlers.items():
        style = {"linestyle": "-" if name in STRATEGIES else "--", "linewidth": 2.5 if name == "adaptive" else 1.2}
        for panel, title, curve in zip(panels, WEBS, by_web(runs(*command), "curve"), strict=True):
            panel.plot(100 * SHARES, 100 * curve, label=name, **style)
            panel.set(title=title, xlabel="requests, % of budget")
    panels[0].set_ylabel("relevant pages, % of budget")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    figure.savefig(arguments.plot, dpi=110)


def main() -> None:
    crawlers = {
        name: own(TOPIC_STRATEGY=name, TOPIC_RELEVANCE="learned", TOPIC_MODEL=arguments.model)
        for name in arguments.strategies
    }
    crawlers |= {name: peer(name) for name in arguments.peers}
    harvests = ((name, by_web(runs(*command), "harvest")) for name, command in crawlers.items())
    print_table(["Harvest", *WEBS, "Mean"], ([name, *values, mean(values)] for name, values in harvests))

    judges = {
        name: own(TOPIC_STRATEGY="adaptive", TOPIC_RELEVANCE=name, TOPIC_MODEL=arguments.model)
        for name in arguments.algorithms
    }
    judges |= {name: peer(name) for name in arguments.peers if name == "stock"}  # the others save nothing
    columns = ["P", "R", "F1", "cpu_ms/page"]
    rows = ([name, *(mean(by_web(runs(*command), column)) for column in columns)] for name, command in judges.items())
    print_table(["Relevance", "Precision", "Recall", "F1", "CPU ms a page"], rows)
    if arguments.plot:
        draw(crawlers)


main()
