"""Erasing one thing, a session or a project from the home, for good."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from holdover.continuity.handoffs.writing import remove_own_file
from holdover.journal.events import CALL, INJECTION, SUMMARY
from holdover.journal.pauses import block_past, project_scope, session_scope
from holdover.memory.model import USER_SCOPE, Memory
from holdover.memory.rows import select, versions
from holdover.memory.writing import blank
from holdover.packing.items import clip
from holdover.search import index
from holdover.store.database import Transaction
from holdover.store.ids import short
from holdover.store.projects import all_projects
from holdover.store.workspace import Workspace
from holdover.upkeep.residue import clear_files, rewrite
from holdover.upkeep.targets import Target

_EVENTS = """
    SELECT seq, events.id, thread, kind, session, transcript,
        text || ' ' || data || ' ' || output AS whole
    FROM events JOIN threads ON threads.id = thread WHERE state != 'purged' ORDER BY at, seq"""
# What went to the team may since have been replaced here by other words.
_HANDOFFS = """
    SELECT id, saved || coalesce(words, '') AS saved, derived
    FROM handoffs LEFT JOIN sync_handoffs USING (id)"""
_BLANK = "UPDATE events SET state = 'purged', text = '', data = '{}', output = '' WHERE seq = ?"
# A reader's saved state can hold a part of a record.
_BLANK_THREAD = (
    "UPDATE threads SET cursor = json_remove(cursor, '$.state'), branch = '' WHERE session = ?"
)


@dataclass
class Erased:
    """What a purge removed, and the hosts' own transcripts that still hold it."""

    memories: int = 0
    events: int = 0
    transcripts: list[str] = field(default_factory=list)


def subject_of(workspace: Workspace, entry: Mapping[str, Any] | None) -> str:
    """What a purge would erase, for asking the user."""
    if entry is None:
        return f"everything stored about {workspace.root}"
    if entry["kind"] in ("session", "subagent"):
        return f"the {entry['kind']} {entry['id']}"
    return f"[{short(entry['id'])}] “{clip(entry['text'], 80)}”"


def purge(workspace: Workspace, entry: Mapping[str, Any] | None) -> Erased:
    """Erase what `show` found, or else the project. Running it again completes a broken-off one.

    Whatever quotes the text is erased whole, since a transcript that is read again would undo
    a partial change. Bring the journal up to date first, or a quotation could arrive later.
    """
    target = Target(workspace, entry)
    if entry is None:
        block_past(workspace.home, project_scope(workspace.project_id))
    elif target.sessions:
        block_past(workspace.home, session_scope(entry["id"]))
    eraser = _Eraser(target)
    with ExitStack() as stack:
        travels = any(memory.scope == USER_SCOPE for memory in target.memories)
        others = [stack.enter_context(other) for other in _other_projects(workspace) if travels]
        # Quotations go first: once the original is blank, nothing could find them.
        for place in (*others, workspace):
            clear_files(place, target.traces, whole_project=entry is None and place is workspace)
            eraser.erase(place, with_user_scope=place is workspace)
        for db in (*(other.db for other in others), *workspace.databases()):
            rewrite(db)
    erased = eraser.erased
    erased.transcripts = sorted(filter(os.path.exists, set(erased.transcripts)))
    return erased


def _other_projects(workspace: Workspace) -> list[Workspace]:
    others = []
    for project in all_projects(workspace.home):
        has_database = os.path.exists(os.path.join(project.folder, "project.db"))
        if has_database and project.id != workspace.project_id:
            others.append(Workspace(workspace.root, workspace.home))
            others[-1].project_id = project.id
    return others


class _Eraser:
    def __init__(self, target: Target) -> None:
        self.traces, self.sessions, self.erased = target.traces, target.sessions, Erased()

    def erase(self, place: Workspace, *, with_user_scope: bool) -> None:
        with Transaction(place.db) as db:
            memories = [
                memory
                for memory in select(place, "state != 'purged'")
                if (with_user_scope or memory.scope != USER_SCOPE) and self._holds(place, memory)
            ]
            self.traces.add_ids(memory.id for memory in memories)
            self._handoffs(place)
            self._events(db)
            self._documents(place)
            for memory in memories:
                blank(place, memory)
            for scope in place.databases() if with_user_scope else [db]:
                self._occurrences(scope)
        self.erased.memories += len(memories)

    def _holds(self, place: Workspace, memory: Memory) -> bool:
        return memory.id in self.traces.ids or any(
            self.traces.are_quoted_in(json.dumps(version["snapshot"]))
            for version in versions(place, memory)
        )

    def _handoffs(self, place: Workspace) -> None:
        for row in place.db.execute(_HANDOFFS).fetchall():
            if row["id"] in self.traces.ids or self.traces.are_quoted_in(row["saved"]):
                self.traces.add_ids([row["id"]])
                remove_own_file(place, row["id"])
                index.withhold(place.db, [row["id"]], purge=True)
            elif self.traces.are_quoted_in(row["derived"]):  # it is derived again, without that
                place.db.execute("UPDATE handoffs SET derived = '{}' WHERE id = ?", (row["id"],))

    def _events(self, db: sqlite3.Connection) -> None:
        doomed, touched = [], set()
        for row in db.execute(_EVENTS):
            # A host's summary retells in other words whatever came before it.
            if self._goes(row) or (row["kind"] == SUMMARY and row["thread"] in touched):
                doomed.append((row["seq"],))
                touched.add(row["thread"])
                self.erased.transcripts.append(row["transcript"])
        db.executemany(_BLANK, doomed)
        db.executemany(_BLANK_THREAD, [(session,) for session in self.sessions])
        self.erased.events += len(doomed)

    def _goes(self, event: sqlite3.Row) -> bool:
        if event["id"] in self.traces.ids or event["session"] in self.sessions:
            return True
        text = event["whole"]
        is_ours = event["kind"] == INJECTION or (event["kind"] == CALL and "holdover" in text)
        return self.traces.are_quoted_in(text) or self.traces.are_cited_in(text, nearby=is_ours)

    def _documents(self, place: Workspace) -> None:
        query = "SELECT id FROM documents WHERE kind NOT IN ('turn', 'commit', 'memory')"
        for (name,) in place.db.execute(query).fetchall():
            if name in self.traces.ids:
                remove_own_file(place, name)
        rows = place.db.execute("SELECT id, title || ' ' || text FROM documents").fetchall()
        ids = [n for n, text in rows if n in self.traces.ids or self.traces.are_quoted_in(text)]
        index.withhold(place.db, ids, purge=True)

    def _occurrences(self, db: sqlite3.Connection) -> None:
        for row in db.execute("SELECT * FROM memory_occurrences").fetchall():
            is_own = row["session"] in self.sessions or row["event"] in self.traces.ids
            if is_own or self.traces.are_quoted_in(row["wording"]):
                db.execute(
                    "DELETE FROM memory_occurrences"
                    " WHERE memory = :memory AND session = :session AND event = :event",
                    dict(row),
                )
