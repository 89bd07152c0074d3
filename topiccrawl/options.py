"""The settings that say how to crawl, validated once. Their defaults and reasons are in settings.py."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NonNegativeInt,
    PositiveInt,
    ValidationError,
    field_validator,
)

from topiccrawl.errors import UserError, first_fault, unknown
from topiccrawl.urls import hostname

Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Names = Annotated[
    list[str], BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value or [])
]
T = TypeVar("T")

PROJECT_PRIORITY = 20  # that of settings.py


class Options(BaseModel):
    """Each field is the setting TOPIC_<NAME>, or the Scrapy setting that it names."""

    model_config = ConfigDict(frozen=True, alias_generator=lambda name: f"TOPIC_{name.upper()}")

    strategy: str | type
    relevance: str | type
    threshold: Share | None
    title_weight: Share
    link_weight: Share
    pagerank_damping: Annotated[float, Field(ge=0, lt=1)]
    tunnel_limit: NonNegativeInt | None
    min_priority: Share
    site_max_pages: NonNegativeInt
    keep_html: bool
    model: str | None
    outage_wait: Seconds
    allowed_addresses: Names
    insecure_hosts: Names
    workers: NonNegativeInt
    refresh_share: Share
    browser: Literal["auto", "always", "never"]
    chromium: str | None
    redis_url: str | None = Field(exclude=True, repr=False)  # it may hold a password

    depth_limit: NonNegativeInt = Field(alias="DEPTH_LIMIT")
    delay: Seconds = Field(alias="DOWNLOAD_DELAY")
    jitter: Seconds = Field(alias="DOWNLOAD_DELAY_JITTER")
    concurrency: NonNegativeInt = Field(alias="CONCURRENT_REQUESTS")
    host_concurrency: PositiveInt = Field(alias="CONCURRENT_REQUESTS_PER_DOMAIN")
    timeout: Seconds = Field(alias="DOWNLOAD_TIMEOUT")
    obey: bool = Field(alias="ROBOTSTXT_OBEY")
    max_size: NonNegativeInt = Field(alias="DOWNLOAD_MAXSIZE")
    retries: NonNegativeInt = Field(alias="RETRY_TIMES")
    url_length_limit: NonNegativeInt = Field(alias="URLLENGTH_LIMIT")
    slots: dict[str, dict[str, float]] = Field(alias="DOWNLOAD_SLOTS")
    login_domain: str | None = Field(alias="HTTPAUTH_DOMAIN")
    images_store: str | Path | None = Field(alias="IMAGES_STORE", exclude=True)
    files_store: str | Path | None = Field(alias="FILES_STORE", exclude=True)

    typed: frozenset[str] = Field(frozenset(), alias="typed", exclude=True)
    """The settings that were given for this run, and not by the project."""

    @field_validator("model")
    @classmethod
    def _has_its_extra(cls, model: str | None) -> str | None:
        if model and not find_spec("sentence_transformers"):
            raise ValueError('this needs the semantic extra. In the checkout, run: pip install ".[semantic]"')
        return model

    def pace(self, host: str) -> tuple[float, int]:
        """The shortest delay and the concurrency that Scrapy's downloader gives this host."""
        slot = self.slots.get(hostname(f"{host}/"), {})
        delay = slot.get("delay", self.delay) * max(1 - slot.get("jitter", self.jitter), 0)
        return delay, int(slot.get("concurrency", self.host_concurrency))

    @classmethod
    def from_settings(cls, settings: Any) -> Self:
        """From Scrapy's Settings."""
        names = [str(field.alias) for field in cls.model_fields.values() if field.alias != "typed"]
        typed = {name for name in names if settings.getpriority(name) > PROJECT_PRIORITY}
        for name in settings:
            if str(name).startswith("TOPIC_") and name not in names:
                raise UserError(unknown("setting", name, names))
        try:
            # -s NAME= and -s NAME=None are how a command line says None.
            return cls.model_validate(
                {name: None if settings[name] in ("", "None") else settings[name] for name in names} | {"typed": typed}
            )
        except ValidationError as error:
            raise UserError(first_fault(error)) from None


def choose(setting: str, choice: str | type, built_in: Mapping[str, type[T]], base: type[T]) -> type[T]:
    """The class that a setting names: a built-in one, or the user's own by its path."""
    found: object = choice
    if isinstance(choice, str):
        if "." not in choice and choice not in built_in:
            raise UserError(unknown(setting, choice, built_in))
        try:
            found = built_in.get(choice) or resolve_name(choice)
        except (ImportError, AttributeError, ValueError) as error:
            raise UserError(f"{setting}: cannot load {choice}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise UserError(f"{setting}: {choice} is not a subclass of {base.__module__}.{base.__name__}")
    return found
