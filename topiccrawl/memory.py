"""What a crawl has learned, as named arrays: plain data that crawl.db can keep without pickle."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

Memory = dict[str, NDArray[Any]]


class Learner:
    """Override both methods to keep what was learned across a resume."""

    def memory(self) -> Memory:
        return {}

    def restore(self, memory: Memory) -> None:
        """Called only with what this class's `memory` returned, for the same topic."""


def nested(name: str, memory: Memory) -> Memory:
    return {f"{name}/{key}": value for key, value in memory.items()}


def part(name: str, memory: Memory) -> Memory:
    return {key.removeprefix(f"{name}/"): value for key, value in memory.items() if key.startswith(f"{name}/")}


def pack(memory: Memory) -> bytes:
    buffer = BytesIO()
    np.savez(buffer, allow_pickle=False, **memory)
    return buffer.getvalue()


def unpack(data: bytes) -> Memory:
    return dict(np.load(BytesIO(data), allow_pickle=False))
