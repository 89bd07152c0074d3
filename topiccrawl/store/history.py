"""What all the requests for one link have shown."""

from sqlite3 import Connection
from typing import NamedTuple

from topiccrawl.frontier.link import Link, State
from topiccrawl.reasons import Reason
from topiccrawl.store.links import COLUMNS


class History(NamedTuple):
    link: Link
    first_round: int
    last_round: int
    changes: int
    is_list: bool
    is_saved: bool
    status: int  # of the last request
    verdict: str

    @property
    def failed(self) -> bool:
        """For a reason that may pass."""
        return self.status >= 500 or self.verdict == Reason.FAILED

    @property
    def is_gone(self) -> bool:
        return 400 <= self.status < 500 or self.verdict in (Reason.GONE, Reason.MISSING)


def select_histories(db: Connection) -> list[History]:
    """Of the links that are fetched, but for a spider's own requests, in the order of discovery."""
    query = f"""
        SELECT first_round, round, changes, is_list, is_saved, status, verdict,
               {", ".join(f"links.{column}" for column in COLUMNS)}
        FROM (SELECT min(round) AS first_round, max(number) AS latest, sum(changed) AS changes,
                     max(verdict IN (?, ?, ?)) AS is_list, max(verdict = ?) AS is_saved FROM fetches GROUP BY link)
        JOIN fetches ON number = latest JOIN links ON id = link
        WHERE state = {State.DONE} AND request IS NULL ORDER BY found"""
    rows = db.execute(query, (Reason.LIST, Reason.FEED, Reason.STUB, Reason.SAVED))
    return [History(Link(*row[7:]), *row[:7]) for row in rows]
