"""A crawl's folder has one writer at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from topiccrawl.errors import UserError
from topiccrawl.store.connection import cannot_write, damaged


@contextmanager
def taking(folder: Path, resources: ExitStack) -> Iterator[None]:
    """Locks it until `resources` close. What goes wrong with its files inside this block is a UserError."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        resources.enter_context(FileLock(folder / "crawl.lock", blocking=False))
        yield
    except Timeout:
        raise UserError(f"another crawl is using {folder}. Stop it, or choose another folder") from None
    except OSError as error:
        raise UserError(f"cannot write to {folder}: {error.strerror}") from None
    except sqlite3.OperationalError as error:
        raise UserError(cannot_write(folder / "crawl.db", error)) from None
    except sqlite3.DatabaseError as error:
        raise damaged(folder / "crawl.db", error) from None
