"""The format of crawl.db."""

APPLICATION_ID = 0x54435257  # "TCRW"
VERSION = 1

SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};

-- The topic and the limits of the last run, and what was learned.
CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB NOT NULL);

-- Every URL that was seen. The columns are the fields of Link. The id is a hash: were it the primary key, the links of
-- one page would each be written to another part of the file.
CREATE TABLE links (
    id INTEGER NOT NULL UNIQUE, url TEXT NOT NULL, host TEXT NOT NULL, found INTEGER NOT NULL,
    state INTEGER NOT NULL, reason TEXT, depth INTEGER NOT NULL, tunnel INTEGER NOT NULL,
    parent_url TEXT, anchor TEXT NOT NULL, priority REAL NOT NULL, boost INTEGER NOT NULL,
    attempts INTEGER NOT NULL, evidence BLOB NOT NULL, branch INTEGER NOT NULL, traits BLOB NOT NULL,
    request BLOB, due REAL NOT NULL
);
CREATE INDEX links_stored ON links (host, priority DESC, found) WHERE state = 0;
CREATE INDEX links_leased ON links (found) WHERE state = 1;
CREATE INDEX links_skipped ON links (reason) WHERE reason IS NOT NULL;

-- Every request and its verdict. A status of 0 means that there was no answer. The round is 0 in the first crawl,
-- and one more in each refresh. A page has changed if a revisit found another text or new links.
CREATE TABLE fetches (
    number INTEGER PRIMARY KEY, link INTEGER NOT NULL, attempt INTEGER NOT NULL, url TEXT NOT NULL,
    fetched_at TEXT NOT NULL, status INTEGER NOT NULL, verdict TEXT NOT NULL, detail TEXT, score REAL,
    round INTEGER NOT NULL, changed INTEGER NOT NULL, validators TEXT, UNIQUE (link, attempt)
);

-- Each version of each page: the ids of its links, and its line and Extras as Zstandard-compressed JSON.
CREATE TABLE pages (
    fetch INTEGER PRIMARY KEY REFERENCES fetches, targets BLOB NOT NULL, line BLOB NOT NULL, extras BLOB NOT NULL
);
-- So that the graph is read without the texts, which lie all over a large file.
CREATE INDEX pages_targets ON pages (fetch, targets);

-- The pages that were saved, and where each one's line ends in pages.jsonl.
CREATE TABLE saved (line_end INTEGER PRIMARY KEY, fetch INTEGER NOT NULL UNIQUE REFERENCES fetches);

-- What saved pages may share with their copies.
CREATE TABLE copy_keys (key INTEGER, fetch INTEGER REFERENCES fetches, PRIMARY KEY (key, fetch)) WITHOUT ROWID;
COMMIT;
"""
