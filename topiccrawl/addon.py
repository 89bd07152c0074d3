"""Focuses the spiders of another Scrapy project: ADDONS = {"topiccrawl.addon.Addon": 0}."""

from scrapy.exceptions import NotConfigured
from scrapy.settings import Settings

from topiccrawl import settings as defaults
from topiccrawl.component import Component
from topiccrawl.focus import Focus
from topiccrawl.log_filters import install_log_filters
from topiccrawl.topic_input import ARGUMENTS, read_job

_ARGUMENTS = [name for name in ARGUMENTS if name not in ("cookies", "refresh")]  # a spider may mean its own by those
_SETTINGS = {
    **{name: value for name, value in vars(defaults).items() if name.startswith("TOPIC_")},
    "TOPIC_BROWSER": "never",
    "SCHEDULER": defaults.SCHEDULER,
    "RETRY_PRIORITY_ADJUST": defaults.RETRY_PRIORITY_ADJUST,
    "DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS": True,
}
# The project keeps its own politeness, headers and network: it chooses its links itself.
_LEFT_OUT = (
    "SecretsMiddleware",
    "GuardMiddleware",
    "MetaRefreshMiddleware",
    "CookiesMiddleware",
    "ValidatorsMiddleware",
)
_COMPONENTS = {
    "DOWNLOADER_MIDDLEWARES": {
        path: order for path, order in defaults.DOWNLOADER_MIDDLEWARES.items() if not path.endswith(_LEFT_OUT)
    },
    "SPIDER_MIDDLEWARES": {"topiccrawl.middlewares.scoring.ScoringMiddleware": 950},
    "EXTENSIONS": defaults.EXTENSIONS,
}


class Addon(Component):
    """A spider that has no `topic` and no `keywords`, as an attribute or an argument, runs as it did."""

    def update_settings(self, settings: Settings) -> None:
        spider = self.crawler.spider
        assert spider
        arguments = {name: value for name in _ARGUMENTS if (value := getattr(spider, name, None)) is not None}
        if not arguments.keys() & {"topic", "keywords"}:
            raise NotConfigured
        install_log_filters()
        settings.setdict(_SETTINGS, "addon")
        for setting, components in _COMPONENTS.items():
            settings[setting].update(components, "addon")
        job = read_job({**arguments, "seeds": spider.start_urls}, follows_links=False)
        Focus(
            self.crawler, job if "out" in arguments else job.model_copy(update={"out": job.out.with_name(spider.name)})
        )
