from scrapy import Request

from topiccrawl.spiders import topic


class OwnSpider(topic.TopicSpider):
    name = "own"

    async def parse(self, response):
        async for item in super().parse(response):
            yield item
        if response.meta["depth"] == 0:
            yield response.follow("/api", self.parse_reply, meta={"note": "plain"})
            yield response.follow("/tuple", self.parse_reply, meta={"note": (1, 2)})
            yield Request(response.urljoin("/api"), self.parse_reply, "POST", body="q=1", meta={"note": "posted"})

    def parse_reply(self, response):
        yield {"reply": response.text, "note": response.meta["note"], "depth": response.meta["depth"]}
