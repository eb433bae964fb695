"""The `sync_links` and `sync_state` tables: what one database knows of the server's copy."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple, TypedDict, cast

from holdover.store.database import LISTED


class Link(NamedTuple):
    """A row of `sync_links`."""

    id: str
    owner: str = ""
    base: str = ""
    version: str = ""
    seq: int = 0
    shared: bool = False


class State(TypedDict):
    """The rows of `sync_state`."""

    tick: int  # with `stamp`, the place on the server that was read up to
    stamp: str
    seq: int  # the local history that was looked through
    terms: str
    role: str
    residue: int  # 1 while a received purge has left text in the files


def load_links(db: sqlite3.Connection, ids: list[str]) -> dict[str, Link]:
    """The links of those records that have one."""
    rows = db.execute(f"SELECT * FROM sync_links WHERE id IN {LISTED}", (json.dumps(ids),))
    return {row["id"]: Link(*row) for row in rows}


def save_links(db: sqlite3.Connection, links: Iterable[Link]) -> None:
    """Add or replace links."""
    db.executemany("INSERT OR REPLACE INTO sync_links VALUES (?, ?, ?, ?, ?, ?)", links)


def note_attempt(db: sqlite3.Connection, links: Iterable[Link]) -> None:
    """Should a push's answer be lost, a later purge or withdrawal must still be sent."""
    db.executemany(
        "INSERT INTO sync_links (id, shared) VALUES (?, ?)"
        " ON CONFLICT (id) DO UPDATE SET shared = shared OR excluded.shared",
        [(link.id, link.shared) for link in links],
    )


def mark_unsent(db: sqlite3.Connection) -> None:
    """Have all of this user's records sent again."""
    db.execute("UPDATE sync_links SET version = '', seq = 0 WHERE owner = ''")


def change_role(db: sqlite3.Connection, old: str, new: str) -> None:
    """What was shared as the old role stays that role's. What was personal is sent afresh."""
    db.execute("UPDATE sync_links SET version = '', seq = 0 WHERE owner = '' AND NOT shared")
    db.execute(
        "UPDATE sync_links SET owner = iif(owner = '', ?, '')"
        " WHERE owner = ? OR owner = '' AND shared",
        (old, new),
    )


def has_unsent_purge(db: sqlite3.Connection) -> bool:
    """Whether the server may still hold a record of this user's that was purged here."""
    query = (
        "SELECT 1 FROM withheld JOIN sync_links AS link USING (id) LEFT JOIN memories USING (id)"
        " WHERE purged AND owner = '' AND link.version != coalesce(memories.version, 'purged')"
    )
    return bool(db.execute(query).fetchone())


def last_seq(db: sqlite3.Connection) -> int:
    """The newest row of the memories' history."""
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM memory_versions").fetchone()[0])


def read_state(db: sqlite3.Connection) -> State:
    """How far syncing has got."""
    blank = State(tick=0, stamp="", seq=0, terms="", role="", residue=0)
    return cast("State", blank | dict(db.execute("SELECT name, value FROM sync_state").fetchall()))


def write_state(db: sqlite3.Connection, **values: str | int) -> None:
    """Change some of that."""
    db.executemany("INSERT OR REPLACE INTO sync_state VALUES (?, ?)", values.items())
