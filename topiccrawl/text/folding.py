"""One form for the spellings that a reader takes for the same."""

import re
import unicodedata
from functools import cache

from opencc import OpenCC

_ACRONYM_PLURAL = re.compile(r"s(?<=[A-Z][A-Z]s)(?![A-Za-z])")  # GPUs


def fold(text: str) -> str:
    """Without the differences of width, case and script."""
    if not text.isascii():
        text = simplified(unicodedata.normalize("NFKC", text))
    return _ACRONYM_PLURAL.sub("", text).casefold()


def simplified(text: str) -> str:
    uncommon, converter = _simplifier()
    return str(converter.convert(text.replace("\0", " "))) if uncommon.search(text) else text


@cache
def _simplifier() -> tuple[re.Pattern[str], OpenCC]:
    """Converting is slow, so the pattern first looks for a character that is not a common simplified one."""
    converter = OpenCC("t2s")
    common = bytes(byte for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF) for byte in (row, cell, 32))
    characters = common.decode("gb2312", "ignore")  # one row is not full
    plain = {old for old, new in zip(characters, converter.convert(characters), strict=True) if old == new}
    return re.compile(f"[^\0-\u33ff{''.join(sorted(plain))}]"), converter
