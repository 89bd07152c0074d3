"""Pages a second over the whole process, beside the peers, at a budget of 2,000."""

from argparse import ArgumentParser
from statistics import geometric_mean, median

from recorded import measure, own, peer, serve, tasks, web
from tables import print_table

CHOSEN = {"schools": "chemistry", "mdn-zh": "网络协议", "linuxcn": "容器"}

parser = ArgumentParser(description=__doc__)
parser.add_argument("--peers", nargs="*", default=["shark", "stock"])
parser.add_argument("--runs", type=int, default=3)
arguments = parser.parse_args()

chosen = [
    (task, serve.Server(web(task["web"]))) for task in tasks("published") if CHOSEN.get(task["web"]) == task["name"]
]
crawlers = {"topiccrawl": own(), **{name: peer(name) for name in arguments.peers}}
measure.run(*chosen[0], own(), 10)  # compiles the bytecode
speeds = {name: [[] for _ in chosen] for name in crawlers}
for run in range(arguments.runs):  # in turns, as a machine's speed drifts
    for column, task in enumerate(chosen):
        for name, command in crawlers.items():
            if not run or name != "stock":  # which takes minutes, and so evens that out by itself
                speeds[name][column].append(measure.run(*task, command, 2000)["pages/s"])
medians = {name: list(map(median, columns)) for name, columns in speeds.items()}
rows = ([name, *map(round, values), round(geometric_mean(values))] for name, values in medians.items())
print_table(["Pages a second", *CHOSEN, "Geometric mean"], rows)
