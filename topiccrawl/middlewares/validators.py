"""ETag and Last-Modified, by which a host can say that a page has not changed."""

import orjson
from scrapy import Request
from scrapy.http import Response

from topiccrawl.component import set_for_this_hop, visit_of

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class ValidatorsMiddleware:
    def process_request(self, request: Request) -> None:
        validators = visit.validators if (visit := visit_of(request)) else None
        set_for_this_hop(request, "conditions", orjson.loads(validators) if validators else {})

    def process_response(self, request: Request, response: Response) -> Response:
        if (visit := visit_of(request)) and response.status != 304:
            given = {condition: response.headers.get(name) for name, condition in _CONDITIONS.items()}
            conditions = {name: value.decode() for name, value in given.items() if value and value.isascii()}
            visit.validators = orjson.dumps(conditions).decode() if conditions and response.status == 200 else None
        return response
