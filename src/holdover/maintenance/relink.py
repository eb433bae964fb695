"""Moving a folder to another project, without bringing back what was paused or erased."""

import sqlite3
import time
from contextlib import suppress

from holdover.hosts.base import Host, Transcript
from holdover.ingest.backfill import transcripts_of
from holdover.ingest.transcripts import thread_of
from holdover.journal import pauses, table
from holdover.search import index
from holdover.store import projects
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.repository import Checkout
from holdover.store.workspace import Workspace

_HIDDEN = """
    SELECT events.* FROM threads CROSS JOIN events ON thread = threads.id
    WHERE session = ? AND agent = ? AND state IN ('purged', 'forgotten') ORDER BY seq"""
_IS_HELD = "SELECT 1 FROM documents WHERE id = ?1 UNION ALL SELECT 1 FROM handoffs WHERE id = ?1"
_HAS_TEXT_FROM = """
    SELECT 1 FROM threads CROSS JOIN events ON thread = threads.id
    WHERE root = ? AND state != 'purged' LIMIT 1"""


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


def former_projects(workspace: Workspace) -> list[str]:
    """The other projects that hold sessions of this folder."""
    found = []
    for other in workspace.other_projects():
        with other, suppress(sqlite3.Error, HoldoverError):  # `doctor` tells of those
            if other.db.execute(_HAS_TEXT_FROM, (workspace.root,)).fetchone():
                found.append(other.project_id)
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
    # The spans go to the sessions, since the new project's other folders were not paused.
    for scope in {pauses.session_scope(transcript.session) for _, transcript in own}:
        for span in spans:
            pauses.add_span(old.home, scope, span._replace(until=min(span.until, now)))
    with Transaction(new.db):
        for host, transcript in own:
            _copy_hidden(old, new, host, transcript)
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
