"""Adds a field to each saved page. Run: scrapy runspider examples/salary_spider.py -a topic=python-jobs"""

from topiccrawl.spiders import topic


class SalarySpider(topic.TopicSpider):
    name = "salary"

    async def parse(self, response):
        async for item in super().parse(response):
            item["salary"] = response.css(".salary::text").get()
            yield item
