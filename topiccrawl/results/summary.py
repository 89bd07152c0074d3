"""The words with which a crawl opens and ends."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from time import monotonic

from topiccrawl.browser.needs import INSTALL
from topiccrawl.crawl import Crawl
from topiccrawl.reasons import Reason, Stop
from topiccrawl.results.failure import is_barren
from topiccrawl.urls import site

SHOWN = 5  # of a long list of hosts or seeds
SHOWN_KEYWORDS = 40

_STOPS: dict[str, str] = {
    Stop.FINISHED: "no link is left to follow",
    Stop.MAX_PAGES: "max_pages is reached. A larger max_pages continues the crawl",
    Stop.UNREACHABLE: "only unreachable hosts remain. The same command tries their links again",
    "shutdown": "it was interrupted. The same command continues the crawl",
}
_ADVICE: dict[str, str] = {
    Reason.NOT_REQUIRED: "Pages lack a word in `require`: all of those must occur in a page's title or main text.",
    Reason.EXCLUDED: "Pages have a word in `exclude`: one occurrence drops a page.",
    Reason.TOO_OLD: "Pages are dated before `since`: try an earlier date.",
    Reason.NO_TEXT: "Pages have no text: they may be images, or built by scripts that robots.txt forbids.",
    Reason.LIST: "Lists are followed but not saved: a larger max_pages may reach their articles.",
    Reason.OFF_SITE: "Links lead outside allowed_domains: add the domains that you want.",
    Reason.URL_RULE: "allow_urls or deny_urls refuses links: list pages must be allowed too, as they lead to the rest.",
    Reason.ROBOTS: "robots.txt forbids links: try other seeds.",
    Reason.PRIVATE: "Links lead to private addresses: name the ones that you trust in TOPIC_ALLOWED_ADDRESSES.",
    Reason.TOO_DEEP: "Links lie past DEPTH_LIMIT: raise it.",
    Reason.TUNNEL: "Links lie past TOPIC_TUNNEL_LIMIT: raise it, or start nearer to the topic.",
    Reason.LOW_PRIORITY: "Links rank below TOPIC_MIN_PRIORITY: lower it.",
}


def opening(crawl: Crawl) -> Iterator[str]:
    topic = crawl.job.topic
    keywords = [word if weight == 1 else f"{word} ({weight:.2g})" for word, weight in crawl.keywords.items()]
    yield f"Keywords: {_some(keywords, SHOWN_KEYWORDS, ' | ') or 'from the examples'}"
    for label, words in (("Required", topic.require), ("Excluded", topic.exclude)):
        if words:
            yield f"{label}: {_some(words, SHOWN_KEYWORDS, ' | ')}"
    if topic.seeds:
        yield f"Seeds: {_some(topic.seeds)}"
    yield f"Domains: {_some(sorted(topic.domains)) or 'the whole web'}"
    if logins := sorted({*(cookie.domain for cookie in topic.cookies), *topic.headers, *topic.logins}):
        yield f"Logins: {_some(logins)}"
    if crawl.options.redis_url:
        yield f"Joining a shared crawl: fetched {crawl.budget.answered:,}, saved {crawl.verdicts[Reason.SAVED]:,}."
    elif crawl.round.is_refresh:
        yield f"Refresh {crawl.round.number} of {crawl.job.out}."
    elif crawl.budget.answered:
        yield f"Resuming {crawl.job.out}: fetched {crawl.budget.answered:,}, saved {crawl.verdicts[Reason.SAVED]:,}."
    if crawl.changes and (crawl.round.is_refresh or crawl.budget.answered):
        yield f"Changed since the last run: {'; '.join(crawl.changes)}. Earlier pages change only by `rescore`."


def troubles(crawl: Crawl) -> str:
    """The hosts whose links are waiting for them to answer, or for a long rest to end."""
    now = monotonic()
    waiting = (
        host for host in crawl.hosts if host.rank and (host.failures or host.is_lost(now, crawl.options.outage_wait))
    )
    return _some(f"{host.name} ({host.trouble})" for host in waiting)


def summary(crawl: Crawl, stop: str) -> str:
    if crawl.database.fault:
        return f"error: {crawl.database.fault}"
    saved, skipped = crawl.verdicts[Reason.SAVED], crawl.database.links.skipped()
    lines = [f"Fetched {crawl.budget.answered:,}, saved {saved:,}. Stopped because {_STOPS.get(stop, stop)}."]
    obstacles = list(_obstacles(crawl, skipped))
    if crawl.round.is_refresh:
        changed = crawl.round.new_versions
        lines.append(f"New: {saved - changed:,}. Changed: {changed:,}. Gone: {crawl.verdicts[Reason.GONE]:,}.")
    elif crawl.budget.answered == crawl.budget.answered_before and stop in (Stop.FINISHED, Stop.MAX_PAGES):
        lines.insert(0, "This crawl was already finished, so nothing was fetched. -a refresh=1 looks for new pages.")
    if is_barren(crawl) and stop in set(Stop):
        lines = [f"Fetched {crawl.budget.answered:,}, saved 0. No seed gave a page. Check the seeds and the network:"]
        lines += [f"  {url}: {cause}" for url, cause in islice(seed_failures(crawl), 4 * SHOWN)]
        return "\n".join(lines + obstacles)
    dropped = Counter({verdict: n for verdict, n in crawl.verdicts.items() if verdict != Reason.SAVED})
    for verdict in (Reason.SHELL, Reason.CRASHED):  # a later run may have read them
        if dropped[verdict] and not crawl.options.redis_url:
            dropped[verdict] = min(dropped[verdict], len(crawl.database.last_fetches(verdict)))
    details = {"Not saved": _counts(+dropped), "Not fetched": _counts(skipped), "Unreachable": troubles(crawl)}
    lines += [f"{label}: {text}" for label, text in details.items() if text] + obstacles
    if not saved and not crawl.round.is_refresh:
        lines += ["Nothing was saved.", *(f"  {advice}" for advice in _advice(crawl, dropped + skipped))]
    if crawl.options.redis_url:
        return "\n".join(
            [*lines, "The pages of all the workers are in Redis. `scrapy gather` copies them to a folder."]
        )
    out = crawl.job.out.resolve()
    return "\n".join([*lines, f"Pages: {out / 'pages.jsonl'}", f"Report: {out / 'report.html'}"])


def _obstacles(crawl: Crawl, skipped: Counter[str]) -> Iterator[str]:
    if blocked := _some(crawl.database.blocked_sites()):
        yield f"Blocked by a login or a bot check: {blocked}"
    if skipped[Reason.LOGIN]:
        yield (
            f"The login has expired, or is refused, at {_some(_sites(crawl, Reason.TURNED_AWAY))}. "
            f"Renew it: the same command then fetches the links that wait: {skipped[Reason.LOGIN]:,}."
        )
    if crawl.verdicts[Reason.SHELL] and (shells := _some(_sites(crawl, Reason.SHELL))):
        advice = "TOPIC_BROWSER is never" if crawl.options.browser == "never" else INSTALL
        yield f"These sites build pages with scripts, and need a browser: {shells}. {advice}."


def _sites(crawl: Crawl, verdict: Reason) -> list[str]:
    return [
        name for name, _ in Counter(site(fetch.url) for fetch in crawl.database.last_fetches(verdict)).most_common()
    ]


def seed_failures(crawl: Crawl) -> Iterator[tuple[str, str]]:
    for link in crawl.database.links.seeds():
        fetch = next(reversed(crawl.database.fetches_of(link.id)), None)
        outcome = ": ".join(filter(None, (fetch.verdict, fetch.detail))) if fetch else ""
        yield link.url, link.reason or crawl.hosts[link.host].trouble or outcome or "not fetched"


def _advice(crawl: Crawl, reasons: Counter[str]) -> Iterator[str]:
    for best in crawl.database.by_score(Reason.OFF_TOPIC, 1, best=True):
        if best.line.get("keywords"):
            yield f"The best score was {best.score:.2g} ({best.url}), and the threshold is {crawl.threshold:.2g}."
            yield "Add the words that such pages use, start nearer to the topic, or lower TOPIC_THRESHOLD."
        else:
            yield "No page came near the keywords. Check their spelling and language, or start nearer to the topic."
    yield from (_ADVICE[reason] for reason, _ in reasons.most_common() if reason in _ADVICE)


def _counts(reasons: Counter[str]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())


def _some(items: Iterable[str], limit: int = SHOWN, separator: str = ", ") -> str:
    items = list(items)
    return separator.join(items[:limit]) + (f" and {len(items) - limit:,} more" if len(items) > limit else "")
