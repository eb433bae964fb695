"""Threads: a session's own conversation, or that of one of its subagents."""

import sqlite3
import time

from holdover.journal.events import LIVE, Event
from holdover.journal.table import load_events
from holdover.store.errors import HoldoverError


class Thread:
    """A row of `threads`, and the way to its events."""

    id: int
    session: str
    agent: str  # '' for the session's own conversation
    host: str
    transcript: str
    cursor: str  # how much of the transcript has been read
    root: str  # the checkout that it works in
    branch: str
    process: str  # the host's process, where the host names it
    started: float
    updated: float
    ended: float | None
    end_reason: str
    position: int  # where an event that happens now goes
    context_window: int  # how many compactions Holdover has seen happen
    window_start: int  # the position of the last of those
    owed: str  # 'start' or 'restore' while that text has yet to be delivered in a lasting way
    tokens: int  # the context's size at the last model reply

    def __init__(self, db: sqlite3.Connection, row: sqlite3.Row) -> None:
        self.db = db
        vars(self).update(zip(row.keys(), row, strict=True))

    def reload(self) -> None:
        """Take up what other processes have saved."""
        row = self.db.execute("SELECT * FROM threads WHERE id = ?", (self.id,)).fetchone()
        vars(self).update(zip(row.keys(), row, strict=True))

    def update(self, **columns: object) -> None:
        """Save those of the given columns that changed."""
        for name, value in columns.items():
            if isinstance(value, str) and not value.isascii():  # SQLite refuses a lone surrogate
                columns[name] = value.encode(errors="replace").decode()
        changed = {name: value for name, value in columns.items() if getattr(self, name) != value}
        if changed:
            assignments = ", ".join(f"{name} = :{name}" for name in changed)
            self.db.execute(f"UPDATE threads SET {assignments} WHERE id = {self.id}", changed)
            vars(self).update(changed)

    def begin_window(self) -> None:
        """Note a compaction: all that was injected is gone, and the working state is due."""
        self.update(
            context_window=self.context_window + 1,
            window_start=self.position,
            owed="restore",
            tokens=0,
        )

    def delete(self) -> None:
        """Remove it with all its events."""
        self.db.execute("DELETE FROM threads WHERE id = ?", (self.id,))

    def latest(self, kind: str, limit: int = 1, *, before: int | None = None) -> list[Event]:
        """The last live events of a kind, oldest first, optionally before a position."""
        bound = 1 << 62 if before is None else before
        return self._select("kind = ? AND position < ? AND state = ?", (kind, bound, LIVE), limit)

    def first(self, kind: str, limit: int = 1) -> list[Event]:
        """The first live events of a kind."""
        condition = "thread = ? AND kind = ? AND state = ? ORDER BY position, seq LIMIT ?"
        return load_events(self.db, condition, self.id, kind, LIVE, limit)

    def actions(self, action: str, limit: int) -> list[Event]:
        """The last live events with an action, oldest first."""
        return self._select("action = ? AND action != '' AND state = ?", (action, LIVE), limit)

    def _select(self, condition: str, values: tuple[object, ...], limit: int) -> list[Event]:
        newest = f"thread = ? AND {condition} ORDER BY position DESC, seq DESC LIMIT ?"
        return load_events(self.db, newest, self.id, *values, limit)[::-1]


def load_threads(db: sqlite3.Connection, condition: str, *values: object) -> list[Thread]:
    """The threads that meet a condition."""
    rows = db.execute(f"SELECT * FROM threads WHERE {condition}", values)
    return [Thread(db, row) for row in rows]


def find_thread(db: sqlite3.Connection, session: str, agent: str = "") -> Thread | None:
    """A session's thread, or one of its subagents'."""
    return next(iter(load_threads(db, "session = ? AND agent = ?", session, agent)), None)


def open_thread(db: sqlite3.Connection, host: str, session: str, agent: str = "") -> Thread:
    """A thread, created if it is new."""
    while not (thread := find_thread(db, session, agent)):
        db.execute(
            "INSERT OR IGNORE INTO threads (session, agent, host, started, updated)"
            " VALUES (?, ?, ?, ?, 0)",
            (session, agent, host, time.time()),
        )
    return thread


def recent_sessions(db: sqlite3.Connection, limit: int, *, since: float = 0.0) -> list[Thread]:
    """Sessions in which something happened, the most recently active first."""
    condition = "agent = '' AND updated > ? ORDER BY updated DESC LIMIT ?"
    return load_threads(db, condition, since, limit)


def session_named(db: sqlite3.Connection, prefix: str) -> Thread:
    """The one session or subagent whose id starts like this."""
    found = load_threads(db, "instr(iif(agent = '', session, agent), ?) = 1", prefix)
    found = [one for one in found if (one.agent or one.session) == prefix] or found
    if len(found) != 1:
        cause = "Several sessions have" if found else "No session has"
        raise HoldoverError(f"{cause} an id that starts with {prefix!r}; give the whole id")
    return found[0]


def purge_threads(db: sqlite3.Connection, session: str) -> None:
    """Drop a session's branch, and its readers' saved state, which can hold part of a record."""
    blank = "cursor = json_remove(cursor, '$.state'), branch = ''"
    db.execute(f"UPDATE threads SET {blank} WHERE session = ?", (session,))


def reset_cursors(db: sqlite3.Connection) -> None:
    """Have every transcript read again."""
    db.execute("UPDATE threads SET cursor = '{}'")


def adopt_orphans(db: sqlite3.Connection) -> None:
    """Give a new thread to events whose own is lost."""
    db.execute(
        "INSERT INTO threads (id, session, agent, host, started, updated)"
        " SELECT thread, 'salvaged-' || thread, '', '', min(at), max(at) FROM events"
        " WHERE thread NOT IN (SELECT id FROM threads) GROUP BY thread"
    )
