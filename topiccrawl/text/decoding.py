"""The one place where bytes become text."""

from charset_normalizer import from_bytes

# A short GBK file is misread unless the choice is this narrow.
FILE_ENCODINGS = ["utf_8", "utf_16", "gb18030"]


def decode(data: bytes, encodings: list[str] | None = None) -> tuple[str, str] | None:
    """The text of `data` and its encoding, or None if it is not text."""
    match = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False).best()
    return None if match is None else (str(match), match.encoding)
