"""Turning the journal into memories: what the user asked to have kept, and what work showed."""

import time
from collections.abc import Callable
from math import inf

from holdover.journal.events import TODO
from holdover.journal.table import last_seq, load_events
from holdover.journal.threads import Thread, load_threads
from holdover.memory.edit import retract
from holdover.memory.from_prompts import apply_prompt
from holdover.memory.from_tool_calls import note_loose_ends
from holdover.memory.save import Saved
from holdover.search.index import read_state, write_state
from holdover.session.todos import current_todos
from holdover.store import settings
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace
from holdover.text.rule_cues import may_change_memory

_BATCH = 2_000  # events
_IDLE = 3600.0  # seconds after which a session that was never ended is taken to be over
RECENT_SESSIONS = 30  # sessions among which a hook looks for an unprocessed one
EXTRACTED = "lessons"  # in `index_state`: the last event that was looked through


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Learn from every session that is over."""
    count = sum(not saved.merged for saved in extract_from_prompts(workspace))
    threads = unprocessed_sessions(workspace, -1)
    for number, thread in enumerate(reversed(threads), 1):
        progress(f"Looking for lessons: {number:,} of {len(threads):,}")
        count += extract_from_session(workspace, thread)
    return {"memories": count}


def extract_from_prompts(workspace: Workspace, seconds: float = inf) -> list[Saved]:
    """Act on the messages that are new in the journal, for about this long."""
    db, deadline, saved = workspace.db, time.monotonic() + seconds, []
    done, last = read_state(db, EXTRACTED, 0), last_seq(db)
    while done < last and time.monotonic() < deadline:
        # Outside hooks all are taken at once, so that a correction follows what it corrects.
        end = last if seconds == inf else min(last, done + _BATCH)
        rows = db.execute(
            "SELECT seq, substr(text, 1, 6000) FROM events NOT INDEXED WHERE seq > ? AND seq <= ?"
            " AND kind = 'prompt' AND state = 'live' AND NOT copy ORDER BY at, seq",
            (done, end),
        )
        if settings.MEMORY_FROM_PROMPTS.of(workspace.config):
            for seq in [seq for seq, text in rows if may_change_memory(text)]:
                saved += _extract_from_prompt(workspace, seq)
        rows.close()
        write_state(db, EXTRACTED, done := end)
    return saved


def drop_rewound(workspace: Workspace, thread: Thread) -> None:
    """What was said only in a message that the user rewound past, or never wrote, is void."""
    for db in workspace.databases():
        said = "SELECT memory, event FROM memory_occurrences WHERE session = ? AND by_user"
        for memory_id, event in db.execute(said, (thread.session,)).fetchall():
            rewound = (
                "SELECT 1 FROM events WHERE id = ? AND thread = ?"
                " AND (state = 'rewound' OR kind != 'prompt')"
            )
            if workspace.db.execute(rewound, (event, thread.id)).fetchone():
                retract(workspace, memory_id, event)


def unprocessed_sessions(workspace: Workspace, among: int) -> list[Thread]:
    """Sessions that are over and have changed since they were processed, newest first."""
    rows = workspace.db.execute(
        "SELECT recent.* FROM (SELECT * FROM threads WHERE agent = '' AND updated > 0"
        " ORDER BY updated DESC LIMIT ?) AS recent"
        " LEFT JOIN studied_threads AS processed ON thread = id"
        " WHERE recent.updated > coalesce(processed.updated, 0) AND (ended OR recent.updated < ?)"
        " ORDER BY recent.updated DESC",
        (among, inf if among < 0 else time.time() - _IDLE),
    )
    return [Thread(workspace.db, row) for row in rows]


def extract_from_session(workspace: Workspace, thread: Thread) -> int:
    """Save the work that a session left open, and count the new memories."""
    count = 0
    drop_rewound(workspace, thread)
    is_over = bool(thread.ended) or thread.updated < time.time() - _IDLE
    if is_over and settings.MEMORY_FROM_PATTERNS.of(workspace.config) and thread.actions(TODO, 1):
        todos = {todo.text: todo.is_open for todo in current_todos(thread)}
        count = note_loose_ends(workspace, thread, todos)
    if is_over:
        statement = "INSERT OR REPLACE INTO studied_threads VALUES (?, ?)"
        workspace.db.execute(statement, (thread.id, thread.updated))
    return count


def _extract_from_prompt(workspace: Workspace, seq: int) -> list[Saved]:
    with Transaction(workspace.db) as db:
        (prompt,) = load_events(db, "seq = ?", seq)
        (thread,) = load_threads(db, "id = ?", prompt.thread)
        # A name means that several people speak, and then none of them need be the user.
        if thread.agent or prompt.data.get("name"):
            return []
        return apply_prompt(workspace, thread, prompt)
