"""What a run must know of the run before it."""

from time import monotonic, time
from typing import Any

import orjson

from topiccrawl.frontier.hosts import Hosts
from topiccrawl.options import Options
from topiccrawl.store.database import Database
from topiccrawl.topic_input import Job

_SETTINGS = ("strategy", "relevance", "threshold", "model", "title_weight", "link_weight")
_LIMITS = (
    "depth_limit",
    "tunnel_limit",
    "min_priority",
    "site_max_pages",
    "url_length_limit",
    "allowed_addresses",
    "obey",
)
_SCOPE = {
    "seeds",
    "allowed_domains",
    "allow_urls",
    "deny_urls",
    *(Options.model_fields[name].alias for name in _LIMITS),
}
_SHOWN = 5


def describe(job: Job, options: Options) -> bytes:
    """The topic, and the settings that decide what is fetched and saved."""
    settings = options.model_dump(include={*_SETTINGS, *_LIMITS}, by_alias=True)
    return orjson.dumps(job.topic.model_dump(exclude={"name", "logins", "headers", "cookies"}) | settings, _path)


def differences(earlier: bytes, later: bytes) -> dict[str, str]:
    """Between two descriptions, by name and in words."""
    before, now = orjson.loads(earlier), orjson.loads(later)
    return {name: _change(name, before[name], new) for name, new in now.items() if before.get(name, new) != new}


def reconsider(database: Database, job: Job, options: Options) -> list[str]:
    """Returns what the user has changed, in words. After a change of limits, skipped links get another chance."""
    stored = describe(job, options)
    changes = differences(database.note("run") or stored, stored)
    if changes.keys() & _SCOPE or (changes and options.min_priority):
        database.links.reconsider_skipped()
    if changes or not database.note("run"):
        database.write_note("run", stored)
    typed = {name: value for name, value in options.model_dump(by_alias=True).items() if name in options.typed}
    database.write_note("typed", orjson.dumps({"arguments": job.typed, "settings": typed}, _path))
    if not database.has_pages():
        database.links.reopen_seeds()
    return list(changes.values())


def rests(hosts: Hosts) -> dict[str, float]:
    """Until when each host has asked to be left alone. A Retry-After or a Crawl-delay holds for the next run too."""
    asked = (host for host in hosts if (host.penalty or host.crawl_delay) and monotonic() < host.next_at < float("inf"))
    return {host.name: time() + host.next_at - monotonic() for host in asked}


def impose(asked: dict[str, float], hosts: Hosts) -> None:
    for name, until in asked.items():
        if until > time():
            hosts[name].rest(monotonic() + until - time())
            hosts[name].slow_down()
            hosts[name].trouble = "it asked the crawler to wait"


def _path(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _change(name: str, before: Any, now: Any) -> str:
    if name == "dictionary":
        return "the dictionary"
    if not isinstance(now, list | dict):
        return f"{name} from {before!r} to {now!r}"
    # An example is a source and its content.
    old, new = ({item[0] if isinstance(item, list) else item: None for item in items} for items in (before, now))
    edits = [f"+{item}" for item in new if item not in old] + [f"-{item}" for item in old if item not in new]
    return f"{name} ({' '.join(edits[:_SHOWN]) or 'edited'}{' ...' * (len(edits) > _SHOWN)})"
