"""What jieba supplies: the dictionary format, the IDF table and keyword extraction.

jieba is imported only by the topics that need it, and never loads its own word list:
that takes a second, and reads a cache from the shared temporary folder.
"""

import re
import warnings
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType, SimpleNamespace


def _import(name: str) -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # about pkg_resources and old string escapes
        return import_module(name)


def dictionary_entries(dictionary: str) -> list[tuple[str, int | None]]:
    """The words of a jieba user dictionary, each with its frequency if it has one."""
    entry = _import("jieba").re_userdict
    lines = (" ".join(line.split()) for line in dictionary.splitlines())
    entries = (entry.match(line).groups() for line in lines if line and not line.startswith("#"))
    return [(word, int(frequency) if frequency else None) for word, frequency, _ in entries]


@cache
def idf_table() -> dict[str, float]:
    """Of the words below 8, which is the most that any word gets."""
    spec = find_spec("jieba")
    assert spec is not None
    assert spec.origin is not None
    lines = (Path(spec.origin).parent / "analyse" / "idf.txt").read_bytes()
    return {
        lines[lines.rfind(b"\n", 0, idf.start()) + 1 : idf.start()].decode(): float(idf[0])
        for idf in re.finditer(rb" [0-7]\.\d+", lines)
    }


def extract_keywords(text: str, cut: Callable[[str], list[str]], limit: int) -> dict[str, float]:
    """The words that best describe `text`, with their TF-IDF weights."""
    extractor = _import("jieba.analyse").default_tfidf
    extractor.tokenizer = SimpleNamespace(cut=cut)
    return dict(extractor.extract_tags(text, topK=limit, withWeight=True))
