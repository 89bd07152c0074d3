"""Errors that the user can mend, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError


class UserError(Exception):
    """Its message names the cause, and is shown without a traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not one of `known`, and which one was probably meant."""
    by_lower = {word.lower(): word for word in known}
    if nearest := get_close_matches(name.lower(), by_lower, n=1):
        return f"unknown {kind} {name!r}. Did you mean {by_lower[nearest[0]]!r}?"
    return f"unknown {kind} {name!r}. Choose from: {', '.join(sorted(by_lower.values()))}."


def first_fault(error: ValidationError) -> str:
    """One line for the first thing that pydantic refused."""
    fault = error.errors()[0]
    place = ".".join(part for part in fault["loc"] if isinstance(part, str))
    if fault["type"] == "value_error":
        return f"{place}: {fault['ctx']['error']}".removeprefix(": ")
    return f"{place}: {fault['msg'].replace('Input should', 'should')}, not {fault['input']!r}"
