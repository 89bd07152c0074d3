import socket
from itertools import cycle

from scrapy import Request

from topiccrawl.middlewares import robots
from topiccrawl.spiders import topic


class OwnSpider(topic.TopicSpider):
    name = "own"

    async def parse(self, response):
        async for item in super().parse(response):
            yield item
        if response.meta["depth"] == 0:
            yield response.follow("/api", self.parse_reply, meta={"note": "plain"}, headers={"X-Token": "secret"})
            yield response.follow("/tuple", self.parse_reply, meta={"note": (1, 2)})
            yield Request(response.urljoin("/api"), self.parse_reply, "POST", body="q=1", meta={"note": "posted"})

    def parse_reply(self, response):
        yield {"reply": response.text, "note": response.meta["note"], "depth": response.meta["depth"]}


class ForgetfulSpider(topic.TopicSpider):
    name = "forgetful"

    def __init__(self):
        super().__init__()
        robots.LIFETIME = 2


class OwnNamesSpider(topic.TopicSpider):
    """Every name is at 127.0.0.1, but rebinding.test alternates between that and 127.0.0.2."""

    name = "own_names"

    def __init__(self):
        super().__init__()
        answers = cycle(["127.0.0.1", "127.0.0.2"])
        socket.gethostbyname = lambda name: next(answers) if name == "rebinding.test" else "127.0.0.1"
