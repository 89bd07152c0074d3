"""How to crawl. What to crawl is the topic's business: see docs/topics.md.

Override any of these for one run with -s NAME=VALUE.
"""

from topiccrawl import __version__

# Ranking and scoring (docs/algorithms.md)

# Which link is fetched next: adaptive, best_first, breadth_first, depth_first, pagerank, or a class path.
TOPIC_STRATEGY = "adaptive"
# How a page is scored: learned, content, title, links, or a class path.
TOPIC_RELEVANCE = "learned"
# The score from 0 to 1 at which a page is saved. None is the algorithm's measured default; 0 saves every page.
TOPIC_THRESHOLD = None
# The title's share of the score in `title`: a title says much in few words.
TOPIC_TITLE_WEIGHT = 0.3
# The link structure's share of the score in `links`: it can tip a page over, but should not carry it.
TOPIC_LINK_WEIGHT = 0.2
# The chance that PageRank's surfer follows a link; the usual value.
TOPIC_PAGERANK_DAMPING = 0.85
# A sentence-embedding model, by hub name or folder, to match by meaning across languages. Needs the `semantic` extra.
TOPIC_MODEL = None

# Limits

# Fruitless pages in a row that a path may cross; harvest stops gaining at 4. None is no limit.
TOPIC_TUNNEL_LIMIT = 5
# Links ranked below this, from 0 to 1, are not fetched. Off: the budget already goes to the best links.
TOPIC_MIN_PRIORITY = 0
# The most requests to any one site. Off: the best site deserves the budget.
TOPIC_SITE_MAX_PAGES = 0
# Links from a seed. Off: the tunnel limit ends the paths that lead nowhere.
DEPTH_LIMIT = 0
# Seconds to wait when only unreachable hosts remain, before their links are left for a resume.
TOPIC_OUTAGE_WAIT = 600

# Sources (docs/sources.md, docs/refresh.md)

# The share of the fetched pages that a refresh checks for changes, beside the lists that pay. 1 checks them all.
TOPIC_REFRESH_SHARE = 0.04
# Which pages Chromium renders: auto is the empty shells, if the `browser` extra is installed. Or always, or never.
TOPIC_BROWSER = "auto"
# Its path. None looks on PATH.
TOPIC_CHROMIUM = None
# Folders for the images and the files of the saved pages. Off: each one is a request.
IMAGES_STORE = None
FILES_STORE = None
# Many attachments are behind a download script.
MEDIA_ALLOW_REDIRECTS = True

# Output

# Add each saved page's `html` to its line. Off: it is several times the size of the text.
TOPIC_KEEP_HTML = False
# Chinese stays readable in feed exports.
FEED_EXPORT_ENCODING = "utf-8"
# A resumed crawl adds to its feed exports; -O still overwrites.
FEED_MODE = "append"
# CSV that Excel reads as UTF-8, and in which no text from a page is a formula. JSON that stays one array.
FEED_EXPORTERS = {"csv": "topiccrawl.exporters.SpreadsheetExporter", "json": "topiccrawl.exporters.ArrayExporter"}

# Politeness

BOT_NAME = "topiccrawl"
# Add an address at which a site's owner can reach you.
USER_AGENT = f"topiccrawl/{__version__} (focused crawler)"
ROBOTSTXT_OBEY = True
# One request a second to each host.
DOWNLOAD_DELAY = 1
# Jitter would make some waits shorter than the delay.
DOWNLOAD_DELAY_JITTER = 0
# Few enough that each request is chosen with what the last ones showed.
CONCURRENT_REQUESTS_PER_DOMAIN = 4
# Many hosts at once, with room to spare for those that stall.
CONCURRENT_REQUESTS = 256
# As browsers do. The URL of a private feed may hold its key.
REFERRER_POLICY = "strict-origin-when-cross-origin"
# Scrapy's "en" would get the English edition of a Chinese site. With no preference, a site sends its own language.
DEFAULT_REQUEST_HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}

# The network

# A page that takes longer is not worth its place.
DOWNLOAD_TIMEOUT = 30
# Larger than any real page, also after decompression.
DOWNLOAD_MAXSIZE = 16 * 2**20
# Room for the responses of many hosts at once.
RESPONSE_MAX_ACTIVE_SIZE = 64 * 2**20
# Browsers allow 20, but each one counts against max_pages.
REDIRECT_MAX_TIMES = 8
# A retry keeps its link's place; behind every other link, it would never get a turn.
RETRY_PRIORITY_ADJUST = 0
# Failures are counted in the summary, not logged one by one.
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
# A broad crawl meets many hosts, and each look-up takes a thread.
DNSCACHE_ENABLED = True
DNS_TIMEOUT = 12
REACTOR_THREADPOOL_MAXSIZE = 32
# Strangers' links must not reach local files or other protocols.
DOWNLOAD_HANDLERS = {
    "data": None,
    "file": None,
    "ftp": None,
    "s3": None,
    "http": "topiccrawl.network.handlers.HttpHandler",
    "https": "topiccrawl.network.handlers.HttpsHandler",
}
DOWNLOAD_VERIFY_CERTIFICATES = True
# Hosts whose certificate is not checked, and whose obsolete TLS is accepted.
TOPIC_INSECURE_HOSTS: list[str] = []
# Private addresses that links may lead to, beside the seeds' own: "10.0.0.0/8", "corp.example", "localhost:8080".
TOPIC_ALLOWED_ADDRESSES: list[str] = []
TWISTED_DNS_RESOLVER = "topiccrawl.network.resolver.GuardedResolver"
# Both would listen for commands that run Python.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Speed

# The most processes that analyse pages; they are added as the crawl needs them. 0 is one for each core, up to 3.
TOPIC_WORKERS = 0
# Share the crawl with the other workers that use this Redis: "redis://:PASSWORD@HOST:6379/0" (docs/cluster.md).
TOPIC_REDIS_URL = None

# Logging. On a terminal, Scrapy's own INFO lines show only with -L INFO.

LOG_LEVEL = "INFO"
LOG_FORMATTER = "topiccrawl.logformatter.BriefLogFormatter"
# Seconds between progress lines where there is no terminal. 0 also turns off the live display.
LOGSTATS_INTERVAL = 5

# Components (docs/architecture.md)

SPIDER_MODULES = ["topiccrawl.spiders"]
COMMANDS_MODULE = "topiccrawl.commands"
SCHEDULER = "topiccrawl.scheduler.TopicScheduler"
DOWNLOADER_MIDDLEWARES = {
    "topiccrawl.middlewares.limits.LimitsMiddleware": 40,
    "scrapy.downloadermiddlewares.offsite.OffsiteMiddleware": None,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "topiccrawl.middlewares.robots.RobotsMiddleware": 100,
    "topiccrawl.middlewares.secrets.SecretsMiddleware": 520,
    # The analysis follows a meta refresh, and keeps the page that has it.
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "topiccrawl.middlewares.validators.ValidatorsMiddleware": 610,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": None,
    "topiccrawl.middlewares.cookies.CookiesMiddleware": 700,
    "topiccrawl.middlewares.guard.GuardMiddleware": 800,
    "topiccrawl.middlewares.answers.AnswersMiddleware": 890,
    "topiccrawl.middlewares.errands.ErrandsMiddleware": 895,
}
# So that LimitsMiddleware also hears of a response that another middleware refuses.
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True
ITEM_PIPELINES = {
    "topiccrawl.pipelines.ScorePipeline": 100,
    "topiccrawl.pipelines.DuplicatePipeline": 700,
    "topiccrawl.media.ImagesPipeline": 740,
    "topiccrawl.media.FilesPipeline": 760,
    "topiccrawl.pipelines.RecordPipeline": 800,
    "topiccrawl.pipelines.JsonLinesPipeline": 900,
}
EXTENSIONS = {
    "scrapy.extensions.logstats.LogStats": None,
    "topiccrawl.extensions.crashes.Crashes": 0,
    "topiccrawl.extensions.progress.Progress": 0,
    "topiccrawl.extensions.sharing.Sharing": 0,
}
