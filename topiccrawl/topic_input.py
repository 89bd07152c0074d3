"""Spider arguments and the files they name, read into a Job."""

import re
from collections.abc import Mapping
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from topiccrawl.errors import UserError, first_fault, unknown
from topiccrawl.logins.cookies import Cookie
from topiccrawl.topic import Topic, typed_url
from topiccrawl.urls import hostname
from topiccrawl.user_files import beside, parse_toml, read_cookies, read_example, read_seeds, read_text

_TOPIC_ARGUMENTS = ("keywords", "seeds", "allowed_domains", "cookies")
ARGUMENTS = ("topic", *_TOPIC_ARGUMENTS, "max_pages", "out", "refresh")
KEYS = [name for name in Topic.model_fields if name != "logins"]
_USAGE = "no topic. Give -a topic=FILE, or -a keywords=WORD,WORD -a seeds=URL"


class Job(BaseModel):
    """One run: a topic, how many requests it may take, and where it is kept."""

    model_config = ConfigDict(frozen=True)

    topic: Topic
    max_pages: NonNegativeInt = 1000
    out: Path
    refresh: bool = False
    follows_links: bool = True  # or the spider yields all the requests itself
    typed: dict[str, Any] = {}  # the arguments that state the topic, by which `rescore` reads it again


def read_job(arguments: Mapping[str, Any], *, follows_links: bool = True) -> Job:
    for name in arguments.keys() - set(ARGUMENTS):
        if name in KEYS:
            raise UserError(f"{name} goes in the topic file, not in an argument")
        raise UserError(unknown("argument", name, ARGUMENTS))
    topic = read_topic(arguments.get("topic"), {name: arguments[name] for name in arguments.keys() & _TOPIC_ARGUMENTS})
    if follows_links and not topic.seeds:
        where = f"{arguments['topic']}: " if arguments.get("topic") else ""
        raise UserError(f"{where}there is nowhere to start: give seeds")
    typed = typed_arguments(arguments, topic)
    out = Path(arguments.get("out") or Path("output", topic.name)).expanduser()
    try:
        return Job.model_validate(
            {**arguments, "topic": topic, "out": out, "follows_links": follows_links, "typed": typed}
        )
    except ValidationError as error:
        raise UserError(first_fault(error)) from None


def typed_arguments(arguments: Mapping[str, Any], topic: Topic) -> dict[str, Any]:
    typed: dict[str, Any] = {"keywords": topic.keywords} if "keywords" in arguments else {}
    if name := arguments.get("topic"):
        path = Path(name).expanduser()
        typed["topic"] = str(path.resolve() if path.is_file() else name)
    return typed


def is_topic(name: str) -> bool:
    try:
        return bool(_find_topic(name))
    except UserError:
        return False


def read_url(text: str) -> str:
    try:
        return typed_url(text)
    except ValueError as error:
        raise UserError(str(error)) from None


def read_topic(name: str | Path | None, overrides: Mapping[str, Any]) -> Topic:
    """The topic of a file, if one is named, with `overrides` in place of the file's values."""
    if not name and not overrides:
        raise UserError(_USAGE)
    fields = _read_fields(*_find_topic(str(name)), skip=overrides) if name else {}
    fields |= overrides
    if "seeds" in overrides:
        fields["seeds"] = read_seeds(overrides["seeds"], Path())
    if "cookies" in overrides:
        fields["cookies"] = read_cookies(overrides["cookies"], Path())
    try:
        topic = Topic.model_validate(fields)
    except ValidationError as error:
        from_file = name and not overrides.keys() & error.errors()[0]["loc"][:1]
        raise UserError(f"{name}: {first_fault(error)}" if from_file else first_fault(error)) from None
    return topic.model_copy(update={"name": topic.name or _slug(topic), "cookies": _own_cookies(topic)})


def _find_topic(name: str) -> tuple[Traversable, str]:
    """The folder and the file name of a topic: a path, or a name in seeds/, which an egg or a wheel carries along."""
    path = Path(name).expanduser()
    if path.is_file():
        return path.parent, path.name
    folders = [Path("seeds"), files("topiccrawl") / "seeds", Path(__file__).parents[1] / "seeds"]
    known = {
        file.name.removesuffix(".toml"): (folder, file.name)
        for folder in reversed(folders)
        if folder.is_dir()
        for file in folder.iterdir()
        if file.name.endswith(".toml")
    }
    if path.parent not in (Path(), Path("seeds")):
        raise UserError(f"there is no topic file {name}")
    if path.name.removesuffix(".toml") not in known:
        raise UserError(unknown("topic", path.name.removesuffix(".toml"), known) + f" There is no file {name} either.")
    return known[path.name.removesuffix(".toml")]


def _read_fields(folder: Traversable, file_name: str, skip: Mapping[str, Any]) -> dict[str, Any]:
    file = folder / file_name
    fields = parse_toml(read_text(file), str(file))
    for key in fields.keys() - set(KEYS):
        if key in ARGUMENTS:
            raise UserError(f"{file}: {key} is an argument, not a key of the topic file. Use -a {key}={fields[key]}")
        raise UserError(f"{file}: {unknown('key', key, KEYS)}")
    if isinstance(weights := fields.get("keywords"), dict):
        for key, value in weights.items():
            if key in Topic.model_fields and not isinstance(value, int | float):
                raise UserError(f"{file}: {key} is inside the [keywords] table. Move it above that line")
    if "seeds" in fields and "seeds" not in skip:
        fields["seeds"] = read_seeds(fields["seeds"], folder)
    if "cookies" in fields and "cookies" not in skip:
        fields["cookies"] = read_cookies(fields["cookies"], folder)
    if fields.get("dictionary"):
        fields["dictionary"] = read_text(beside(folder, str(fields["dictionary"])))
    for key in fields.keys() & {"examples", "counter_examples"}:
        sources = fields[key] if isinstance(fields[key], list) else [fields[key]]
        fields[key] = [read_example(str(source), folder) for source in sources]
    return {"name": Path(file_name).stem, **fields}


def _own_cookies(topic: Topic) -> tuple[Cookie, ...]:
    """An export may hold all of a browser's cookies. A link to the user's mail must not find the user logged in."""
    if not topic.cookies or not topic.seeds:
        return ()
    named = {*map(hostname, topic.named_urls), *topic.domains}
    own = [
        cookie
        for cookie in topic.cookies
        if any(map(cookie.is_for, named)) or any(cookie.domain.endswith(f".{domain}") for domain in topic.domains)
    ]
    if not own:
        raise UserError(
            f"cookies: none is for a seed's host or for allowed_domains. The first is for {topic.cookies[0].domain}"
        )
    if all(cookie.is_expired for cookie in own):
        raise UserError(f"cookies: those for {own[0].domain} have expired. Log in, and export them again")
    return tuple(own)


def _slug(topic: Topic) -> str:
    words = re.findall(r"[\w+#]+", " ".join(topic.keywords) or topic.description or "topic")
    return "-".join(words).lower()[:60].rstrip("-")
