"""Which fetched pages a refresh asks for again. Time is counted in refreshes, however far apart those are."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import exp

from topiccrawl.evidence import Cue, Evidence
from topiccrawl.frontier.link import Link
from topiccrawl.page.pagers import list_name
from topiccrawl.reasons import Reason
from topiccrawl.store.history import History

SURE = 1.0  # the priority of a revisit that is not left to chance
MIN_CHECKS = 200  # a small crawl is checked whole

# Changes for each refresh, which a page is believed to have until its own record says more.
END_OF_LIST, MIDDLE_OF_LIST, CONTENT, FAILED = 1.0, 0.003, 0.05, 1.0
# What a change is worth, in lines: one for a saved page, one for each that it has led to, and a little for any page.
MAX_LEADS, ANY_LIST, ANY_PAGE = 5, 0.3, 0.05
GONE_SHARE = 0.02  # of that is left of a page that is not there
MIN_LEADS = 3  # a page that has led to so many saved ones is taken for a list


def plan(histories: Sequence[History], round_number: int, share: float) -> Iterator[tuple[Link, float]]:
    """Each link with its priority. `histories` are in the order of discovery.

    Seeds, and lists that keep leading to relevant pages, are sure. Of the rest, the best `share` is checked.
    """
    leads, ends = _survey(histories)
    others = []
    for page in histories:
        url = page.link.url
        is_list = page.is_list or leads[url] >= MIN_LEADS
        belief = (END_OF_LIST if url in ends else MIDDLE_OF_LIST) if is_list else FAILED if page.failed else CONTENT
        rate = (page.changes + belief) / (page.last_round - page.first_round + 1)
        chance = 1 - exp(-rate * (round_number - page.last_round))
        if page.link.is_seed or (is_list and url in ends and page.changes and leads[url] and chance > 0.5):
            yield page.link, SURE
        elif page.verdict != Reason.REDIRECT:
            worth = page.is_saved + min(leads[url], MAX_LEADS) + (ANY_LIST if is_list or page.failed else ANY_PAGE)
            gain = chance * worth * (GONE_SHARE if page.is_gone else 1)
            others.append((page.link, gain / (1 + gain)))
    others.sort(key=lambda check: -check[1])
    yield from others[: max(int(share * len(histories)), MIN_CHECKS) if share else 0]


def numbers(url: str) -> list[int]:
    """They put the pages of one list in order."""
    return [int(number) for number in re.findall(r"\d{1,18}", url)]


def _survey(histories: Sequence[History]) -> tuple[Counter[str], set[str]]:
    """How many saved pages each page has led to, and the pages at which a list may grow: its first and its last."""
    leads = Counter(page.link.parent_url or "" for page in histories if page.is_saved)
    is_paged = Evidence.unpack([page.link.evidence for page in histories]).mean(Cue.PAGER) == 1
    firsts: dict[str, str] = {}
    lasts: dict[tuple[str, str], str] = {}
    for page, paged in zip(histories, is_paged.tolist(), strict=True):
        url = page.link.url
        first = firsts[url] = firsts.get(page.link.parent_url or "", url) if paged else url
        if first != url and not page.is_gone:
            leads[first] += leads[url]
            lasts[first, list_name(url)] = max(url, lasts.get((first, list_name(url)), url), key=numbers)
    for (first, _), last in lasts.items():
        leads[last] = leads[first]
    return leads, {*firsts.values(), *lasts.values()}
