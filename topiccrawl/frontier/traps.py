"""Traps are known by what they yield, not by their URLs.

A page is stale if its site has shown the same gist before, and it reveals no link with a new text.
Links form a branch if they stand in the same block of pages with the same gist. A branch that gives
nothing but stale pages, and whose pages lead to nothing new either, is dry.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from topiccrawl.evidence import Cue, Trait, unpack_traits
from topiccrawl.frontier.link import Link
from topiccrawl.memory import Learner, Memory
from topiccrawl.reading import Reading

DRY = 10  # stale pages in a row
BITS = 2**24  # remember what was seen; all is forgotten when a quarter of them are set

_MIX = 0x1F3D5B79


class Traps(Learner):
    def __init__(self) -> None:
        self._seen = np.zeros(BITS // 8, np.uint8)
        self._count = 0
        self._stale: Counter[int] = Counter()

    def is_dry(self, link: Link) -> bool:
        return self._stale[link.branch] >= DRY and not link.due

    def branches(self, page: Reading) -> list[int]:
        """That of each of the page's links."""
        blocks = page.links.traits[:, Trait.BLOCK.columns.start] * 2 + (page.links.cues[:, Cue.PAGER] > 0)
        return list((blocks.astype(np.int64) ^ page.gist).tolist())

    def choose(self, link: Link, branch: int) -> None:
        """A link that was seen again belongs to the branch that is furthest from dry."""
        if not link.branch or self._stale.get(branch, 0) < self._stale.get(link.branch, 0):
            link.branch = branch

    def is_new(self, page: Reading, revealed: Sequence[Link]) -> bool:
        traits = unpack_traits([link.traits for link in revealed]).astype(np.int64)
        texts = traits[:, Trait.HOST.columns.start] * _MIX + (traits[:, Trait.ANCHOR_WORDS.columns] ** 2).sum(axis=1)
        places, bits = np.divmod(np.append(texts, page.gist) % BITS, 8)
        masks = (1 << bits).astype(np.uint8)
        unseen = int(np.count_nonzero(self._seen[places] & masks == 0))
        if (count := self._count + unseen) > BITS // 4:
            self._seen[:], count = 0, 0
        np.bitwise_or.at(self._seen, places, masks)
        self._count = count
        return unseen > 0

    def count_stale(self, link: Link) -> None:
        if link.branch and not link.due:
            self._stale[link.branch] += 1

    def revive(self, link: Link) -> None:
        self._stale.pop(link.branch, None)

    @property
    def has_stale(self) -> bool:
        return bool(self._stale)

    def memory(self) -> Memory:
        stale = np.array(list(self._stale.items()), np.int64).reshape(-1, 2)
        return {"seen": self._seen, "count": np.array(self._count), "stale": stale}

    def restore(self, memory: Memory) -> None:
        self._seen, self._count = memory["seen"], int(memory["count"])
        self._stale = Counter(dict(memory["stale"].tolist()))
