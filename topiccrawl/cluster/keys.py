"""What a shared crawl keeps in Redis. One database holds one crawl."""

from functools import lru_cache

from topiccrawl.urls import digest, site

PREFIX = "topiccrawl:"
PARTITIONS = 128  # of the sites. No more workers than this have work

NOTES = f"{PREFIX}notes"  # hash, as in crawl.db
RECORDS = f"{PREFIX}records"  # hash: each request's record, by its name
LOG = f"{PREFIX}log"  # stream: those names, in order
COPIES = f"{PREFIX}copies"  # hash: the name of the last saved page with each key of text.copies
LESSONS = f"{PREFIX}lessons"  # stream: the latest pages, for the other workers to learn from
RESTS = f"{PREFIX}rests"  # hash: until when a host has asked to be left alone
COUNTS = f"{PREFIX}counts"  # hash: `limit`, `answered` and `pages`
VERDICTS = f"{PREFIX}verdicts"  # hash: how many requests had each
OWNERS = f"{PREFIX}owners"  # hash: each partition's worker
# `turn:HOST` expires when the host may next be asked.
# Hashes with a field for each worker.
WORKERS = f"{PREFIX}workers"  # when it will be taken for dead
HELD = f"{PREFIX}held"  # its requests that are not recorded yet
IDLE = f"{PREFIX}idle"  # why it has nothing to do, if that is so


def links(part: int) -> str:
    """Hash: the partition's links, by id. Only its owner writes them."""
    return f"{PREFIX}links:{part}"


def inbox(part: int) -> str:
    """Stream: the links that others have found for the partition. An entry is deleted as its links are stored."""
    return f"{PREFIX}inbox:{part}"


def sites(part: int) -> str:
    """Hash: the answered requests to each of the partition's sites."""
    return f"{PREFIX}sites:{part}"


@lru_cache(maxsize=2**16)
def partition(host: str) -> int:
    return digest(site(f"{host}/").encode()) % PARTITIONS
