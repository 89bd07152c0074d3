"""The recorded webs, their tasks and the peers. They are kept outside the project, in BENCHMARK_DATA."""

import os
import sys
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
REPLAY = Path(os.environ.get("BENCHMARK_DATA", HERE.parents[1] / "shared"), "replay")
sys.path.insert(0, str(REPLAY))

import measure  # noqa: E402
import serve  # noqa: E402

__all__ = ["measure", "serve"]

WEBS = ["schools", "mdn-zh", "linuxcn", "linuxcn-hubs"]
TASK_FILES = {
    "published": REPLAY / "tasks.toml",
    **{name: HERE / "tasks" / f"{name}.toml" for name in ("tuning", "held_out")},
}

Task = dict[str, Any]


def tasks(name: str) -> list[Task]:
    webs = tomllib.loads(TASK_FILES[name].read_text(encoding="utf-8"))
    return [{**task, "web": web} for web, web_tasks in webs.items() for task in web_tasks]


@cache
def web(name: str) -> Any:
    return serve.Web.load(REPLAY / "webs" / f"{name}.jsonl.xz")


def own(**settings: object) -> list[str]:
    return [*measure.CRAWL.split(), *(word for name, value in settings.items() for word in ("-s", f"{name}={value}"))]


def peer(name: str) -> list[str]:
    """PEERS_PYTHON is the Python of an environment that has the peers installed."""
    return [
        os.environ.get("PEERS_PYTHON", sys.executable),
        str(REPLAY / "peers.py"),
        name,
        "{topic}",
        "{budget}",
        "{out}",
    ]
