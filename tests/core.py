"""The parts below the Scrapy layer, set up as a crawl sets them up."""

from scrapy.settings import Settings

from topiccrawl import settings
from topiccrawl.analysis import Analyser
from topiccrawl.keywords import topic_keywords
from topiccrawl.options import Options
from topiccrawl.page.download import Download
from topiccrawl.topic import Topic

URL = "http://site.test/page"


def options(**overrides):
    values = Settings()
    values.setmodule(settings)
    values.setdict(overrides)
    return Options.from_settings(values)


def read(markup, url=URL, content_type="text/html", **topic):
    topic = Topic(**{"keywords": ["telescope"], "seeds": [url], **topic})
    body = markup.encode() if isinstance(markup, str) else markup
    return Analyser(topic, topic_keywords(topic))(Download(url, body, content_type))
