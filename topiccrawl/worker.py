"""The other end of workers.py: reads jobs from standard input, and ends when that closes.

So a worker never outlives its crawl. Pickle passes only between the crawl and its own children.
"""

import gc
import os
import pickle
import signal
import struct
import sys
from contextlib import suppress
from pkgutil import resolve_name
from time import process_time
from typing import Any, NamedTuple

from topiccrawl.errors import UserError

TIME_LIMIT = 20  # seconds for one job
GC_THRESHOLD = 50_000  # objects. Pages make many and next to no cycles, so the default of 700 only wastes time.
NICENESS = 3  # every page passes through the crawl's own process, which should not wait for a core
SIZE = struct.Struct("<Q")


class Failure(NamedTuple):
    """In place of the result of a job that raised an error, killed its worker or ran out of time."""

    cause: str


def message(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return SIZE.pack(len(data)) + data


def serve() -> None:
    os.nice(NICENESS)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not get among the replies

    def reply(value: object) -> None:
        replies.write(message((value, process_time())))
        replies.flush()

    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        factory, arguments = _receive()
        try:
            function = resolve_name(factory)(*arguments)
        except UserError as error:
            return reply(Failure(str(error)))
        gc.set_threshold(GC_THRESHOLD)
        reply("ready")
        while True:
            arguments = _receive()
            signal.alarm(TIME_LIMIT)  # with no handler it ends the process, even inside C code
            try:
                result = function(*arguments)
            except Exception as error:
                result = Failure(f"{type(error).__name__}: {error}")
            signal.alarm(0)
            reply(result)
    os._exit(0)


def _receive() -> Any:
    header = sys.stdin.buffer.read(SIZE.size)
    return pickle.loads(sys.stdin.buffer.read(int.from_bytes(header, "little")))
