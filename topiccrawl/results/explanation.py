"""What became of one URL, and why, in words."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import unquote

from topiccrawl.evidence import Cue, Evidence
from topiccrawl.frontier.link import REFRESH_BOOST, Link, State
from topiccrawl.frontier.strategies.base import Strategy
from topiccrawl.reasons import Reason
from topiccrawl.store.archive import Archive
from topiccrawl.store.database import Fetch
from topiccrawl.urls import url_id

FIRST_STEPS, LAST_STEPS = 2, 8  # that are shown of a long way from a seed
OPENING = 160  # characters
_MATCHES = {"anchor": Cue.ANCHOR, "text around it": Cue.CONTEXT, "URL": Cue.URL}


def explain_url(archive: Archive, url: str, strategy: Strategy) -> Iterator[str]:
    if not (link := _find(archive, url)):
        yield f"The crawl has never met {unquote(url)}: no page that it read links there."
        yield "Add it to the seeds, or a page that leads to it."
        return
    fetches = archive.fetches_of(link.id)
    yield from (unquote(link.url), _fate(archive, link, fetches))
    yield from ("", "How the crawl came to it", *_indented(_way(archive, link)))
    if not link.is_seed and link.reason != Reason.NOFOLLOW:
        yield from ("", *_priority(link, strategy, archive.run["TOPIC_STRATEGY"]))
    if fetches:
        yield from ("", "Requests", *_indented(map(_request, fetches)))
    if page := archive.page_of(link.id):
        keywords = page.line.get("keywords") or []
        yield from ("", *explain_score(page.score, archive.scoring["threshold"], page.extras.parts, keywords))
        yield from ("", *explain_text(page.title, page.text))
    elif fetches and fetches[-1].verdict == Reason.REDIRECT and fetches[-1].detail:
        target = _find(archive, fetches[-1].detail)
        yield from ("", f"Its target: {_fate(archive, target, archive.fetches_of(target.id))}") if target else ()


def explain_score(score: float, threshold: float, parts: Mapping[str, float], keywords: Sequence[str]) -> Iterator[str]:
    yield f"Score {score:.3f}, against a threshold of {threshold:g}"
    yield f"  Keywords that occur: {', '.join(map(str, keywords)) or 'none'}"
    if parts:
        yield "  What raised and lowered it"
        yield from _indented(_indented(_terms(parts)))


def explain_text(title: str, text: str) -> Iterator[str]:
    yield f"Title: {title}"
    yield f"Main text, {len(text):,} characters: {' '.join(text[:OPENING].split())}{'…' * (len(text) > OPENING)}"


def _find(archive: Archive, url: str) -> Link | None:
    """A URL is easily typed with the other scheme, or with or without its last slash."""
    scheme, rest = url.split("://", 1)
    ends = (rest, rest.removesuffix("/") if rest.endswith("/") else f"{rest}/")
    spellings = (f"{start}://{end}" for end in ends for start in (scheme, "http", "https"))
    return next((link for spelling in spellings for link in archive.links.find([url_id(spelling)])), None)


def _fate(archive: Archive, link: Link, fetches: list[Fetch]) -> str:
    if link.reason:
        return f"Not fetched: {link.reason}."
    if link.state != State.DONE and not link.due:
        own = round(link.priority - REFRESH_BOOST * (link.boost == REFRESH_BOOST), 3)
        ahead = sum(count for priority, count in archive.waiting() if priority > own)
        return f"Waiting, behind about {ahead:,} better links. A larger max_pages may reach it."
    last = next((fetch for fetch in reversed(fetches) if fetch.verdict != Reason.UNCHANGED), fetches[-1])
    if last.verdict == Reason.SAVED:
        return "Saved."
    was_saved = any(fetch.verdict == Reason.SAVED for fetch in fetches)
    cause = f"{last.verdict}{f' ({unquote(last.detail)})' if last.detail else ''}"
    return f"Saved earlier. Its last request: {cause}." if was_saved else f"Not saved: {cause}."


def _way(archive: Archive, link: Link) -> list[str]:
    steps: dict[int, str] = {}
    step: Link | None = link
    sources = {fetch.detail: fetch for fetch in archive.redirects()}
    while step and step.id not in steps:
        how = "seed" if step.is_seed else f"link “{step.anchor}”" if step.anchor else "link"
        source = sources.get(step.url)
        steps[step.id] = f"{how}{f', redirected from {unquote(source.url)}' if source else ''}: {unquote(step.url)}"
        step = next(iter(archive.links.find([url_id(step.parent_url)])), None) if step.parent_url else None
    way = list(reversed(steps.values()))
    if len(way) > FIRST_STEPS + LAST_STEPS + 1:
        way[FIRST_STEPS:-LAST_STEPS] = [f"… {len(way) - FIRST_STEPS - LAST_STEPS:,} more links …"]
    return way


def _priority(link: Link, strategy: Strategy, name: str) -> Iterator[str]:
    evidence = Evidence.unpack([link.evidence])
    matches = ", ".join(f"{place} {evidence.best[0, cue]:.2f}" for place, cue in _MATCHES.items())
    was_ranked = link.state != State.SKIPPED or link.priority
    yield f"Priority {link.priority - link.boost:.3f} by {name}" if was_ranked else "It was never ranked"
    yield f"  Depth {link.depth}; fruitless pages in a row before it: {link.tunnel}"
    yield f"  Pages that link to it: {evidence.total[0, Cue.SEEN]:.0f}, {evidence.mean(Cue.PARENT)[0]:.0%} on topic"
    yield f"  Keyword match, from 0 to 1: {matches}"
    for heading, parts in strategy.explain(link).items() if was_ranked else ():
        yield from _indented([heading, *_indented(_terms(parts))])


def _request(fetch: Fetch) -> str:
    answer = f"HTTP {fetch.status}" if fetch.status > 0 else "no complete answer"
    return f"{fetch.fetched_at}  {answer}  {fetch.verdict}"


def _terms(parts: Mapping[str, float]) -> list[str]:
    largest_first = sorted(parts.items(), key=lambda part: -abs(part[1]))
    return [f"{value:+6.2f}  {name}" for name, value in largest_first if abs(value) >= 0.005]


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]
