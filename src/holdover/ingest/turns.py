"""Putting what was said in the journal into the search index."""

import json
import sqlite3
import time
from collections.abc import Callable

from holdover.hook_context import HookContext
from holdover.journal import events as kinds
from holdover.search.documents import TURN, Document, project_path, thread_group
from holdover.search.index import LONGEST_TEXT, compact, put, read_state, write_state
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace

_HOOK_SECONDS = 0.05
_BATCH_EVENTS = 2_000
_BATCH_CHARACTERS = 200_000
_WORTH_COMPACTING = 500  # documents
_HALF = LONGEST_TEXT // 2
_INDEXED = f"""
    SELECT seq, events.id, thread, events.position, kind, at, data, session, agent, root,
        kind = '{kinds.CALL}' AND action = '{kinds.EDIT}' AS is_edit,
        substr(text, 1, {_HALF}) || substr(text, max({_HALF}, length(text) - {_HALF}) + 1) AS text
    FROM events CROSS JOIN threads ON threads.id = thread
    WHERE state = '{kinds.LIVE}' AND NOT copy AND text != '' AND (
        kind IN ('{kinds.PROMPT}', '{kinds.ANSWER}')
        OR kind = '{kinds.CALL}' AND action IN ('{kinds.PLAN}', '{kinds.EDIT}')
    )"""


def index_journal(db: sqlite3.Connection, seconds: float = float("inf")) -> int:
    """Index new and changed turns for about this long, and return how many. It can be resumed."""
    deadline, count = time.monotonic() + seconds, 0
    while _is_behind(db) and time.monotonic() < deadline:
        with Transaction(db):
            count += put(db, _turns(_take_changed(db) or _take_new(db)))
    return count


def index_new_turns(ctx: HookContext) -> None:
    """Index the turn that has just ended, and a little of any backlog."""
    index_journal(ctx.workspace.db, min(_HOOK_SECONDS, ctx.time_left() / 4))


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Index all that the journal holds."""
    count = 0
    while _is_behind(workspace.db):
        count += index_journal(workspace.db, 0.5)
        progress(f"Indexed {count:,} turns")
    taken_in, size = (read_state(workspace.db, name, 0) for name in ("taken_in", "documents"))
    if size >= _WORTH_COMPACTING and taken_in > 1.1 * read_state(workspace.db, "compacted", 0):
        compact(workspace.db)
        write_state(workspace.db, "compacted", taken_in)
    return {"turns": count}


def _is_behind(db: sqlite3.Connection) -> bool:
    query = "SELECT 1 FROM events WHERE seq > ? UNION ALL SELECT 1 FROM changed_events LIMIT 1"
    return bool(db.execute(query, (read_state(db, "journal", 0),)).fetchall())


def _take_changed(db: sqlite3.Connection) -> list[sqlite3.Row]:
    oldest = "SELECT seq FROM changed_events ORDER BY seq LIMIT 20"
    rows = db.execute(f"{_INDEXED} AND seq IN ({oldest})").fetchall()
    db.execute(f"DELETE FROM changed_events WHERE seq IN ({oldest})")
    return rows


def _take_new(db: sqlite3.Connection) -> list[sqlite3.Row]:
    start = read_state(db, "journal", 0)
    following = "SELECT max(seq) FROM (SELECT seq FROM events WHERE seq > ? ORDER BY seq LIMIT ?)"
    end = db.execute(following, (start, _BATCH_EVENTS)).fetchone()[0] or start
    rows, room = [], _BATCH_CHARACTERS
    for row in db.execute(f"{_INDEXED} AND seq > ? AND seq <= ? ORDER BY seq", (start, end)):
        rows.append(row)
        room -= len(row["text"])
        if room < 0 and not row["is_edit"]:
            end = row["seq"]
            break
    write_state(db, "journal", end)
    return rows


def _turns(rows: list[sqlite3.Row]) -> list[Document]:
    """The spoken events. An answer is about the files that were edited just before it."""
    turns: list[Document] = []
    edited: dict[int, list[str]] = {}
    for row in sorted(rows, key=lambda row: (row["thread"], row["position"], row["seq"])):
        data = json.loads(row["data"])
        if row["is_edit"]:
            paths = (project_path(path, row["root"]) for path in data.get("paths", ()))
            edited.setdefault(row["thread"], []).extend(filter(None, paths))
            continue
        role = "user" if row["kind"] == kinds.PROMPT else "subagent" if row["agent"] else "agent"
        files = list(dict.fromkeys(edited.pop(row["thread"], ())))
        turn = Document(
            row["id"], TURN, row["text"], at=row["at"], group=thread_group(row["thread"]),
            title=str(data.get("regarding") or ""),
            session=row["session"], speaker=str(data.get("name") or ""), type=role,
            files=[] if role == "user" else files, volunteered=not row["agent"], event=row["seq"],
        )  # fmt: skip
        turns.append(turn)
    return turns
