"""A strategy and a relevance algorithm of one's own.

Run: scrapy crawl topic -a topic=python-jobs \
    -s TOPIC_STRATEGY=examples.own_algorithms.ShortUrlsFirst -s TOPIC_RELEVANCE=examples.own_algorithms.InTheTitle
"""

import numpy as np

from topiccrawl.frontier.strategies.base import Strategy
from topiccrawl.relevance.base import Relevance


class ShortUrlsFirst(Strategy):
    def rank(self, links):
        return np.array([1 / len(link.url) for link in links])


class InTheTitle(Relevance):
    def score(self, page, inbound):
        return 1.0 if page.heading.hits else 0.0
