"""Requests that a spider yields, as JSON for crawl.db. Nothing is pickled."""

from typing import Any

import orjson
from scrapy import Request, Spider
from scrapy.utils.request import request_from_dict

from topiccrawl.frontier.link import LOST

_OWN_FIELDS = ("url", "id", "parent_id", "priority")  # the link has these
_HANDLING = ("callback", "errback", "cb_kwargs", "meta")


def dump(request: Request, spider: Spider) -> bytes:
    try:
        fields = {name: value for name, value in request.to_dict(spider=spider).items() if name not in _OWN_FIELDS}
        fields["body"] = fields["body"].decode("latin-1")
        fields["headers"] = {
            name.decode("latin-1"): [value.decode("latin-1") for value in values]
            for name, values in fields["headers"].items()
        }
        stored = orjson.dumps({name: value for name, value in fields.items() if value})
    except (TypeError, ValueError):
        return LOST
    return stored if all(fields[name] == value for name, value in orjson.loads(stored).items()) else LOST


def load(stored: bytes, url: str, spider: Spider) -> Request | None:
    """None if the request is lost, or if the spider no longer has its callback."""
    try:
        fields: dict[str, Any] = orjson.loads(stored)
        fields["body"] = fields.get("body", "").encode("latin-1")
        fields["headers"] = {
            name.encode("latin-1"): [value.encode("latin-1") for value in values]
            for name, values in fields.get("headers", {}).items()
        }
        return request_from_dict({**fields, "url": url}, spider=spider)
    except ValueError:
        return None


def redirected(stored: bytes | None) -> bytes | None:
    """What a redirect's target keeps of a request across a restart: nothing that could be another host's secret."""
    if not stored:
        return stored
    fields = {name: value for name, value in orjson.loads(stored).items() if name in _HANDLING}
    fields["meta"] = {name: value for name, value in fields.get("meta", {}).items() if not name.startswith("http_")}
    return orjson.dumps(fields)
