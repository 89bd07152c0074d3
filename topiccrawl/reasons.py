"""Why a URL was skipped or a page was not saved. These words are stored in crawl.db and shown to the user."""

from enum import StrEnum


class Reason(StrEnum):
    # Never fetched
    OFF_SITE = "outside allowed_domains"
    URL_RULE = "refused by allow_urls or deny_urls"
    FILE_TYPE = "not a link to a page"
    URL_TOO_LONG = "URL too long"
    TOO_DEEP = "past DEPTH_LIMIT"
    TUNNEL = "past TOPIC_TUNNEL_LIMIT"
    LOW_PRIORITY = "below TOPIC_MIN_PRIORITY"
    SITE_FULL = "past TOPIC_SITE_MAX_PAGES"
    BUDGET = "past max_pages"
    ROBOTS = "forbidden by robots.txt"
    TRAP = "in a branch that yields nothing new"
    CANONICAL = "saved under another URL"
    NOFOLLOW = "marked nofollow"
    LOGOUT = "logout link"
    LOGIN = "waits for a login"
    ELSEWHERE = "another worker's"
    PRIVATE = "private address"
    REQUEST_LOST = "request could not be kept across a restart"

    # Requested, with no page to read
    REDIRECT = "redirect"
    RETRIED = "tried again"
    HTTP_ERROR = "HTTP error"
    FAILED = "download failed"
    TOO_COMPLEX = "too many tags or links, or nested too deeply"
    NOT_A_PAGE = "not a web page"
    SCANNED = "document with no text, such as a scan"
    ENCRYPTED = "encrypted document"
    BROKEN = "broken file"
    TOO_LARGE = "too large when unpacked"
    UNREADABLE = "could not be analysed"
    CRASHED = "error in the code"
    EXAMPLE = "read as an example"
    NO_ITEM = "no page item"
    ERRAND = "fetched for a page"
    TURNED_AWAY = "asked for a login"
    UNCHANGED = "unchanged"
    GONE = "gone"

    # Read
    STUB = "only leads to another page"
    LIST = "list of links"
    FEED = "feed, sitemap or JSON"
    SHELL = "empty without a browser"
    MISSING = "says that the page is missing"
    WALL = "login wall or bot check"
    NO_TEXT = "no text"
    NOINDEX = "marked noindex"
    EXCLUDED = "has an excluded word"
    NOT_REQUIRED = "lacks a required word"
    TOO_OLD = "dated before since"
    OFF_TOPIC = "below the threshold"
    DUPLICATE = "duplicate"
    SAVED = "saved"


LACKS_MEDIA = "max_pages was reached among its images and files"  # the detail of a saved page
NOT_CONTENT = (Reason.STUB, Reason.LIST, Reason.FEED, Reason.SHELL, Reason.MISSING, Reason.WALL, Reason.NO_TEXT)


class Stop(StrEnum):
    """Why a crawl ended by itself."""

    FINISHED = "finished"
    MAX_PAGES = "max_pages"
    UNREACHABLE = "unreachable"
    HALTED = "halted"
