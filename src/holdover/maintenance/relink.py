"""Moving a folder to another project, without bringing back what was paused or removed."""

import json
import time

from holdover.hosts.base import Host, Transcript
from holdover.ingest.backfill import transcripts_of
from holdover.ingest.transcripts import thread_of
from holdover.journal import pauses, table
from holdover.memory import model
from holdover.memory.save import removed_twin
from holdover.memory.table import occurrences, select, write
from holdover.search import index
from holdover.store import projects
from holdover.store.database import Transaction
from holdover.store.repository import Checkout
from holdover.store.workspace import Workspace

_HIDDEN = """
    SELECT events.* FROM threads CROSS JOIN events ON thread = threads.id
    WHERE session = ? AND agent = ? AND state IN ('purged', 'forgotten') ORDER BY seq"""
_IS_HELD = "SELECT 1 FROM documents WHERE id = ?1 UNION ALL SELECT 1 FROM handoffs WHERE id = ?1"
_HAS_TEXT_FROM = """
    SELECT 1 FROM threads CROSS JOIN events ON thread = threads.id
    WHERE root IN (SELECT value FROM json_each(?)) AND state != 'purged' LIMIT 1"""


def relink(workspace: Workspace, target: str) -> list[str]:
    """Make the folder part of a project, and say what was done."""
    home, before = workspace.home, workspace.project_id
    lines = [f"{workspace.root} now belongs to {target}."]
    if target != before:
        with Workspace(workspace.root, home) as heir:
            heir.project_id = target
            _hand_over(workspace, heir)
        lines.append(f"What was recorded here so far stays in {before}.")
        if pauses.is_paused(home, pauses.project_scope(before)):
            pauses.pause(home, pauses.project_scope(target))
            lines.append(f"That was paused, so {target} is too; `holdover unpause` ends it.")
    projects.link(home, workspace.checkout, target)  # last, so that a failure changes nothing
    return lines


def projects_holding(workspace: Workspace, folders: list[str]) -> list[Workspace]:
    """The other projects that hold sessions of these folders, as one does after a move."""
    found = []
    for other in workspace.usable_projects():
        with other:
            if other.db.execute(_HAS_TEXT_FROM, (json.dumps(folders),)).fetchall():
                found.append(other)
    return found


def _hand_over(old: Workspace, new: Workspace) -> None:
    """The new project reads the folder's transcripts afresh, so it must know what to leave out."""
    now = time.time()
    spans = pauses.spans_of(old.home, pauses.project_scope(old.project_id))
    own = [
        (host, transcript)
        for host, transcript in transcripts_of(old, {})
        if transcript.folder and Checkout(transcript.folder).place == old.checkout.place
    ]
    sessions = {transcript.session for _, transcript in own}
    # The spans go to the sessions, since the new project's other folders were not paused.
    for scope in map(pauses.session_scope, sessions):
        for span in spans:
            pauses.add_span(old.home, scope, span._replace(until=min(span.until, now)))
    with Transaction(new.db):
        for host, transcript in own:
            _copy_hidden(old, new, host, transcript)
        _copy_removed(old, new, sessions)
        for name, purged in old.db.execute("SELECT id, purged FROM withheld"):
            # What the new project has by itself, such as the same commits, stays.
            if not new.db.execute(_IS_HELD, (name,)).fetchone():
                index.withhold(new.db, [name], purge=purged)


def _copy_hidden(old: Workspace, new: Workspace, host: Host, transcript: Transcript) -> None:
    """A hidden event's row is what keeps a transcript from bringing it back."""
    rows = old.db.execute(_HIDDEN, (transcript.session, transcript.agent)).fetchall()
    if not rows:
        return
    thread = thread_of(new, host, transcript)
    known = {
        row[0] for row in new.db.execute("SELECT id FROM events WHERE thread = ?", (thread.id,))
    }
    missing = [dict(row) | {"seq": None} for row in rows if row["id"] not in known]
    table.insert_rows(new.db, thread.id, missing)


def _copy_removed(old: Workspace, new: Workspace, sessions: set[str]) -> None:
    """A removed memory's row is what keeps it from being drawn from its message again."""
    for memory in select(old, "state NOT IN ('live', 'expired') ORDER BY updated DESC"):
        said_in = {memory.session, *(one["session"] for one in occurrences(old, memory))}
        is_known = select(new, "id = ? OR fingerprint = ?", memory.id, memory.fingerprint)
        if said_in & sessions and removed_twin(old, memory) and not is_known:
            # Its other versions, and its team, stay with the old project.
            memory.version = memory.supersedes = memory.superseded_by = ""
            memory.shared = False
            memory.state = model.FORGOTTEN if memory.state == model.SUPERSEDED else memory.state
            write(new, memory, memory.state, model.USER)
