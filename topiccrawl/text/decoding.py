"""The one place where bytes become text."""

from charset_normalizer import from_bytes

# The fewer the candidates, the surer the choice. A short GBK file is misread unless it is this narrow.
FILE_ENCODINGS = ["utf_8", "utf_16", "gb18030"]
# With ascii among them, the search ends as soon as UTF-8 reads well.
PAGE_ENCODINGS = ["ascii", *FILE_ENCODINGS, "big5hkscs", "cp950"]


def encoding_of(data: bytes, candidates: list[str]) -> str | None:
    """The candidate in which all of `data` reads best, if there is one."""
    match = from_bytes(data, cp_isolation=candidates, preemptive_behaviour=False).best()
    return match.encoding if match else None


def decode(data: bytes, encoding: str) -> str:
    return data.decode(encoding, "replace").removeprefix("\ufeff")
