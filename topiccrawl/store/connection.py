"""Opening crawl.db, and writing to it until something breaks."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from topiccrawl.errors import UserError
from topiccrawl.store.schema import APPLICATION_ID, SCHEMA, VERSION

MAX_CHECKED_BYTES = 256 * 2**20  # a larger file would take seconds to check whole


class Connection(sqlite3.Connection):
    fault: str | None = None
    is_held = False  # then transactions are parts of a larger one, which is lost unless it is committed

    def halt(self, cause: str) -> None:
        """Write nothing more, so that a resume finds the crawl as it was before the fault."""
        self.fault = self.fault or cause
        self.execute("PRAGMA query_only = ON")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        try:
            with nullcontext() if self.is_held else self:
                yield
        except sqlite3.DatabaseError as error:
            self.halt(cannot_write("crawl.db", error))


def cannot_write(name: object, cause: object) -> str:
    return f"cannot write {name}: {cause}. If the disk is full, make room: the same command continues the crawl"


def connect(path: Path) -> Connection:
    is_new = not path.exists() or _is_blank(path)
    db = sqlite3.connect(path, factory=Connection)
    # With a write-ahead log, a commit survives any crash of the process without waiting for the disk.
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 30000")
    db.execute("PRAGMA cache_size = -24000")
    if is_new:
        db.executescript(SCHEMA)
    return db


def connect_to_read(path: Path) -> Connection:
    """It sees the crawl as it is now, whatever is written later, until it commits."""
    if _is_blank(path, whole=False):
        raise UserError(f"the crawl in {path.parent} has not begun")
    mode = "mode=rw" if os.access(path.parent, os.W_OK) else _reading_mode(path)  # only a writer tidies up the log
    db = sqlite3.connect(f"{path.resolve().as_uri()}?{mode}", uri=True, factory=Connection, check_same_thread=False)
    db.executescript("PRAGMA query_only = ON; BEGIN; SELECT 1 FROM notes LIMIT 1")
    return db


def _reading_mode(path: Path) -> str:
    return "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"


def _is_blank(path: Path, *, whole: bool = True) -> bool:
    """Refuses a file that is foreign, newer or damaged, without writing to it."""
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?{_reading_mode(path)}", uri=True)) as db:
            header = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_schema_version"
            application, version, changes = db.execute(header).fetchone()
            if changes and application != APPLICATION_ID:
                raise UserError(f"{path} is not a crawl of topiccrawl. Choose another folder with -a out=FOLDER")
            if version > VERSION:
                raise UserError(
                    f"{path} has format {version}, and this release reads up to {VERSION}. Upgrade topiccrawl"
                )
            if (
                whole
                and path.stat().st_size < MAX_CHECKED_BYTES
                and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",)
            ):
                raise damaged(path, "its pages do not add up")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise damaged(path, error) from None
        raise
    return not changes


def damaged(path: Path, cause: object) -> UserError:
    return UserError(
        f"{path} is damaged ({cause}), and was left as it is. Restore a copy, or crawl into another folder"
    )
