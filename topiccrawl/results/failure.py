"""Whether a run has failed, which its exit code says."""

from topiccrawl.crawl import Crawl
from topiccrawl.reasons import Reason, Stop


def has_failed(crawl: Crawl, stop: str) -> bool:
    """No seed gave a page, or this run reached no host at all or was halted."""
    if crawl.database.fault or (stop == Stop.UNREACHABLE and not any(host.answers for host in crawl.hosts)):
        return True
    return stop in set(Stop) and is_barren(crawl)


def is_barren(crawl: Crawl) -> bool:
    """Nothing was read. A spider's own callback may have read what is no page."""
    theirs = [Reason.NO_ITEM] if crawl.job.follows_links else [Reason.NO_ITEM, Reason.NOT_A_PAGE]
    return not crawl.database.has_pages() and not any(crawl.verdicts[reason] for reason in theirs)
