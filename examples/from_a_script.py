"""Runs a crawl from Python. Run: python examples/from_a_script.py KEYWORDS SEED"""

import sys

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.settings import Settings

from topiccrawl.spiders.topic import TopicSpider

keywords, seed = sys.argv[1:]
settings = Settings()
settings.setmodule("topiccrawl.settings")
process = AsyncCrawlerProcess(settings)
crawl = process.crawl(TopicSpider, keywords=keywords, seeds=[seed], max_pages=100, out="output/script")
process.start()
crawl.result()  # raises topiccrawl.errors.UserError if the topic or a setting was wrong
