"""pages.jsonl, which only ever copies what crawl.db holds."""

import logging
from itertools import count
from os import SEEK_END
from pathlib import Path

from topiccrawl.store.connection import cannot_write
from topiccrawl.store.database import Database

logger = logging.getLogger(__name__)


class Lines:
    def __init__(self, path: Path, database: Database) -> None:
        self._path, self._database = path, database
        if path.exists() and not self._is_a_beginning():
            aside = self._set_aside()
            logger.warning("%s is not what crawl.db holds. It is kept as %s, and written anew.", path, aside.name)
        self._file = path.open("ab", buffering=0)
        self.catch_up()

    def catch_up(self) -> None:
        """Append what the file lacks, be it a new line, the rest of a torn one, or everything."""
        for end, line in self._database.lines_after(self._file.tell()):
            try:
                while (written := self._file.tell()) < end:
                    self._file.write(line[written - end :])
            except OSError as error:
                self._file.truncate(end - len(line))
                self._file.seek(0, SEEK_END)
                self._database.halt(cannot_write(self._path, error.strerror))
                return

    def start_anew(self) -> Path:
        """Keep the file under another name, which is returned. The next `catch_up` writes all the lines."""
        self.close()
        aside = self._set_aside()
        self._file = self._path.open("ab", buffering=0)
        return aside

    def close(self) -> None:
        self._file.close()

    def _is_a_beginning(self) -> bool:
        """Whether the file's last line, whole or torn, is the one that belongs there."""
        size = self._path.stat().st_size
        if not size:
            return True
        for end, line in self._database.lines_after(size - 1):
            with self._path.open("rb") as file:
                file.seek(end - len(line))
                return line.startswith(file.read())
        return False

    def _set_aside(self) -> Path:
        names = (self._path.with_suffix(f".old-{number}.jsonl") for number in count(1))
        return self._path.rename(next(name for name in names if not name.exists()))
