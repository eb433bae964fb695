"""An OpenClaw agent's database of sessions.

`/new` and `/reset` keep a session's id and add an entry, so each stretch between resets is a
conversation of its own. Its path is `<database>#<session>#<number of its first entry>`.
"""

import os
import sqlite3
from collections.abc import Iterator
from typing import Any

from holdover.hosts.base import Transcript
from holdover.hosts.databases import UnknownLayoutError, open_database, table_names
from holdover.hosts.payloads import field
from holdover.hosts.transcript_files import decompress, parse_record

_ENTRIES = """SELECT seq, created_at, CAST(event_json AS BLOB), event_zstd FROM transcript_events
WHERE session_id = ? AND seq >= ? ORDER BY seq"""
_RESETS = """SELECT seq, created_at FROM transcript_event_identities
WHERE session_id = ? AND event_type = 'reset' ORDER BY seq"""
_PARENT = """SELECT parent.session_id, child.created_at FROM session_windows AS child
JOIN session_windows AS parent ON parent.session_key = child.spawned_by
WHERE child.session_id = ? AND parent.created_at <= child.created_at
ORDER BY parent.created_at DESC LIMIT 1"""
_DEEPEST = 10  # subagents of subagents


def find(path: str, session: str, *, before_reset: bool = False) -> Transcript | None:
    """A session's conversation since its last reset, or the one that this reset ended."""
    if not os.path.isfile(path):
        return None
    with open_database(path) as db:
        found = _conversations(db, path, session)
    return next(reversed(found[:-1] if before_reset else found), None)


def conversations(path: str) -> list[Transcript]:
    """Every conversation, oldest first."""
    with open_database(path) as db:
        if "transcript_events" not in table_names(db):
            raise UnknownLayoutError
        sessions = db.execute("SELECT session_id FROM session_windows ORDER BY updated_at")
        return [one for (name,) in sessions.fetchall() for one in _conversations(db, path, name)]


def entries(
    path: str, session: str, start: int
) -> Iterator[tuple[int, int, dict[str, Any] | None]]:
    """The number, time and content of each entry from this one on. None if it is damaged."""
    with open_database(path) as db:
        for number, created, plain, packed in db.execute(_ENTRIES, (session, start)):
            yield number, created, _content(plain, packed)


def version(path: str) -> str:
    """The version of OpenClaw that set the database up, or last changed its layout."""
    with open_database(path) as db:
        return str(db.execute("SELECT max(app_version) FROM schema_meta").fetchone()[0] or "")


def _conversations(db: sqlite3.Connection, path: str, session: str) -> list[Transcript]:
    if not (first := db.execute(f"{_ENTRIES} LIMIT 1", (session, 0)).fetchone()):
        return []
    folder = field(_content(*first[2:]) or {}, "cwd")
    owner, found = _owner(db, session), []
    for start, _ in _starts(db, session):
        name = _name(session, start)
        found.append(Transcript(f"{path}#{session}#{start}", owner or name, folder, owner and name))
    return found


def _owner(db: sqlite3.Connection, session: str) -> str:
    """The user's conversation that a subagent works for, however deep; '' for any other."""
    owner = ""
    for _ in range(_DEEPEST):
        if not (parent := db.execute(_PARENT, (session,)).fetchone()):
            break
        session, spawned = parent
        owner = _name(session, max(start for start, at in _starts(db, session) if at <= spawned))
    return owner


def _starts(db: sqlite3.Connection, session: str) -> list[tuple[int, int]]:
    return [(0, 0), *db.execute(_RESETS, (session,))]


def _name(session: str, start: int) -> str:
    return f"{session}+{start}" if start else session


def _content(plain: bytes | None, packed: bytes | None) -> dict[str, Any] | None:
    try:
        return parse_record(plain or decompress(packed or b""))
    except OSError:
        return None
