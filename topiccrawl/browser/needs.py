"""Which pages get a browser."""

import shutil
from collections import Counter
from importlib.util import find_spec

import numpy as np

from topiccrawl.errors import UserError
from topiccrawl.memory import Learner, Memory
from topiccrawl.options import Options
from topiccrawl.reading import Reading
from topiccrawl.reasons import Reason

# A host's shells are rendered until this many in a row have stayed empty; ten times as many if one ever filled.
PATIENCE = 3
EARNED = 10

INSTALL = 'In the checkout, run: pip install ".[browser]". Then install Chromium, or name it in TOPIC_CHROMIUM'
_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class Needs(Learner):
    def __init__(self, options: Options) -> None:
        self._always = options.browser == "always"
        self._credit: Counter[str] = Counter()
        self.chromium = _find_chromium(options)
        """None if no page can be rendered."""

    def wants(self, host: str, page: Reading) -> bool:
        """A bot check gets no browser, which might pass it."""
        if page.refusal == Reason.WALL:
            return False
        return page.is_html if self._always else page.refusal == Reason.SHELL and self._credit[host] > -PATIENCE

    def learn(self, host: str, shell: Reading, rendered: Reading) -> None:
        has_filled = rendered.refusal != Reason.SHELL or len(rendered.links.ids) > len(shell.links.ids)
        self._credit[host] = (EARNED - 1) * PATIENCE if has_filled else self._credit[host] - 1

    def memory(self) -> Memory:
        return {"hosts": np.array(list(self._credit), str), "credit": np.array(list(self._credit.values()), int)}

    def restore(self, memory: Memory) -> None:
        self._credit = Counter(dict(zip(memory["hosts"].tolist(), memory["credit"].tolist(), strict=True)))


def _find_chromium(options: Options) -> str | None:
    if options.browser == "never":
        return None
    found = next(filter(None, map(shutil.which, [options.chromium] if options.chromium else _NAMES)), None)
    if options.chromium and not found:
        raise UserError(f"TOPIC_CHROMIUM: there is no program {options.chromium}")
    if found and find_spec("scrapy_playwright"):
        return found
    if options.browser == "always" or options.chromium:
        raise UserError(f"TOPIC_BROWSER: this needs the browser extra and Chromium. {INSTALL}")
    return None
