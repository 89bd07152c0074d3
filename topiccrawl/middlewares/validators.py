"""ETag and Last-Modified, by which a host can say that a page has not changed."""

import orjson
from scrapy import Request
from scrapy.http import Response

from topiccrawl.component import visit_of

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class ValidatorsMiddleware:
    def process_request(self, request: Request) -> None:
        for name in request.meta.pop("conditions", ()):  # a redirect has copied them from another page's request
            request.headers.pop(name, None)
        if (visit := visit_of(request)) and visit.validators:
            request.headers.update(conditions := orjson.loads(visit.validators))
            request.meta["conditions"] = list(conditions)

    def process_response(self, request: Request, response: Response) -> Response:
        if (visit := visit_of(request)) and response.status != 304:
            given = {condition: response.headers.get(name) for name, condition in _CONDITIONS.items()}
            conditions = {name: value.decode() for name, value in given.items() if value and value.isascii()}
            visit.validators = orjson.dumps(conditions).decode() if conditions and response.status == 200 else None
        return response
