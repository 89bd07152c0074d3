"""Harvest on a site that nothing was tuned on: the PostgreSQL manual, labelled by its own chapters."""

import json
import lzma
import re
from argparse import ArgumentParser
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from recorded import measure, own, peer, serve
from tables import print_table

HOST = "manual.test"
# Model-written keywords, and the files that head the chapters which count as on topic.
TASKS = {
    "procedural languages": (
        "procedural language, PL/pgSQL, Perl, Python, Tcl",
        "xplang plpgsql pltcl plperl plpython",
    ),
    "replication": (
        "replication, standby, backup, write-ahead log",
        "backup high-availability wal logical-replication logicaldecoding replication-origins backup-manifest-format",
    ),
    "indexes": ("index, B-tree, GiST, GIN, BRIN", "indexes indexam btree gist spgist gin brin hash-index"),
    "client libraries": ("client library, libpq, embedded SQL, large object", "client-interfaces"),
    "installation": (
        "installation, configuration, authentication, server setup",
        "installation runtime runtime-config client-authentication install-windows",
    ),
    "catalogs": ("system catalog, system view", "catalogs views"),
}
_UP = re.compile(r'<a accesskey="u" href="([^"]+)\.html"')


def record(folder: Path, path: Path) -> None:
    pages = {file.stem: file.read_text(encoding="utf-8") for file in folder.glob("*.html")}
    with lzma.open(path, "wt", encoding="utf-8", preset=0) as lines:
        for name, html in pages.items():
            labels = [name]
            while up := _UP.search(pages[labels[-1]]):
                labels.append(up[1])
            local = re.sub(r"https?://", f"http://{HOST}.elsewhere.test/", html)
            lines.write(json.dumps({"url": f"http://{HOST}/{name}.html", "html": local, "labels": labels}) + "\n")


def harvests(server: serve.Server, command: list[str]) -> list[float]:
    start = {"seeds": [f"http://{HOST}/index.html"], "allowed_domains": [HOST]}
    tasks = [
        {"name": name, "keywords": words.split(", "), "labels": heads.split(), **start}
        for name, (words, heads) in TASKS.items()
    ]
    return [
        measure.run(task, server, command, len(measure.on_topic(server.web, task["labels"])))["harvest"]
        for task in tasks
    ]


parser = ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="the html folder of Debian's postgresql-doc-15")
with TemporaryDirectory() as scratch:
    record(parser.parse_args().folder, Path(scratch, "web.jsonl.xz"))
    server = serve.Server(serve.Web.load(Path(scratch, "web.jsonl.xz")))
results = ((name, harvests(server, command)) for name, command in {"adaptive": own(), "shark": peer("shark")}.items())
print_table(["Harvest", *TASKS, "Mean"], ([name, *values, mean(values)] for name, values in results))
