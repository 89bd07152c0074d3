"""The templates. Whatever is put into one stays text."""

from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined

from topiccrawl.results.terminal import printable

_TEMPLATES = Environment(
    loader=PackageLoader("topiccrawl.results"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"number": "{:,}".format, "percent": "{:.0%}".format, "readable": unquote}


def render(template: str, **values: object) -> bytes:
    return printable(_TEMPLATES.get_template(template).render(values)).encode(errors="replace")
