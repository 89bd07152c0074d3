"""Pages a second over the whole process, beside the peers, at a budget of 2,000."""

from recorded import measure, own, peer, serve, tasks, web
from tables import print_table

CHOSEN = {"schools": "chemistry", "mdn-zh": "网络协议", "linuxcn": "容器"}

chosen = [
    (task, serve.Server(web(task["web"]))) for task in tasks("published") if CHOSEN.get(task["web"]) == task["name"]
]
crawlers = {"topiccrawl": own(), "shark": peer("shark"), "stock": peer("stock")}
measure.run(*chosen[0], own(), 10)  # compiles the bytecode
rows = (
    [name, *(round(measure.run(*task, command, 2000)["pages/s"]) for task in chosen)]
    for name, command in crawlers.items()
)
print_table(["Pages a second", *CHOSEN], rows)
