"""A plain Scrapy spider, focused by the add-on. Run: scrapy runspider examples/own_project.py -a site=URL -o jobs.csv

In a project, ADDONS goes in settings.py.
"""

from dataclasses import dataclass

import scrapy


@dataclass
class Posting:
    title: str
    url: str
    topic_score: float | None = None


class JobsSpider(scrapy.Spider):
    name = "jobs"
    keywords = "Python, Django"
    custom_settings = {"ADDONS": {"topiccrawl.addon.Addon": 0}}  # noqa: RUF012

    def __init__(self, site, **arguments):
        super().__init__(start_urls=[site], **arguments)

    def parse(self, response):
        yield from response.follow_all(css="li a", callback=self.parse_posting)
        yield from response.follow_all(css="a[rel=next]")

    def parse_posting(self, response):
        yield Posting(response.css("h1::text").get(), response.url)
