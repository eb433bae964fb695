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
from holdover.journal import events as kinds
from holdover.journal.pauses import block_past, project_scope, session_scope
from holdover.memory import model
from holdover.memory.model import Memory
from holdover.memory.rows import occurrences, select, versions
from holdover.memory.writing import blank
from holdover.packing.items import clip
from holdover.search import index
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.projects import all_projects
from holdover.store.workspace import Workspace
from holdover.upkeep.residue import clear_files, rewrite
from holdover.upkeep.traces import Traces

_SESSIONS = ("session", "subagent")
_BLANK = "UPDATE events SET state = 'purged', text = '', data = '{}', output = '' WHERE seq = ?"


@dataclass
class Erased:
    """What a purge removed, and the hosts' own transcripts that still hold it."""

    memories: int = 0
    events: int = 0
    transcripts: list[str] = field(default_factory=list)


class Purge:
    """The purge of what `show` found, or without that, of the whole project.

    Whatever quotes the text is erased whole, since a transcript that is read again would undo
    a partial change. The journal must be up to date first, or a quotation could arrive later.
    """

    def __init__(self, workspace: Workspace, entry: Mapping[str, Any] | None) -> None:
        self.workspace, self.entry = workspace, entry
        self.traces, self.erased = Traces(), Erased()
        self.sessions: set[str] = set()
        if not entry:
            self.subject = f"everything stored about {workspace.root}"
        elif entry["kind"] in _SESSIONS:
            self.subject = f"the {entry['kind']} {entry['id']}"
        else:
            self.subject = f"[{short(entry['id'])}] “{clip(entry['text'], 80)}”"

    def run(self) -> Erased:
        """Erase. If it is interrupted, running it again completes it."""
        with ExitStack() as stack:
            memories = self._find() if self.entry else self._find_project()
            self._note(memories)
            places = [self.workspace]
            if any(memory.scope == model.USER_SCOPE for memory in memories):
                places += map(stack.enter_context, self._other_projects())
            # Quotations go first: once the original is blank, nothing could find them.
            for place in reversed(places):
                is_whole = not self.entry and place is self.workspace
                clear_files(place, self.traces, whole_project=is_whole)
                self._erase_in(place)
            for db in dict.fromkeys([*(p.db for p in places), *self.workspace.databases()]):
                rewrite(db)
        self.erased.transcripts = sorted(filter(os.path.exists, set(self.erased.transcripts)))
        return self.erased

    def _find_project(self) -> list[Memory]:
        workspace = self.workspace
        block_past(workspace.home, project_scope(workspace.project_id))
        self.sessions = {row[0] for row in workspace.db.execute("SELECT session FROM threads")}
        self._add_ids("SELECT id FROM events UNION SELECT id FROM documents")
        workspace.db.execute("UPDATE threads SET branch = ''")
        # What the user saved for all their projects is not this project's, unless said in it.
        mine = select(workspace, "true")
        return [m for m in mine if m.scope == model.PROJECT_SCOPE or m.session in self.sessions]

    def _find(self) -> list[Memory]:
        assert self.entry
        workspace, name, kind = self.workspace, self.entry["id"], self.entry["kind"]
        if kind == "memory":
            return self._held(select(workspace, "id = ?", name))
        if kind in _SESSIONS:
            return self._find_session(name, is_whole=kind == "session")
        held = "SELECT id FROM events WHERE id = ?1 UNION SELECT id FROM documents WHERE id = ?1"
        self._held(
            workspace.db.execute(
                f"{held} UNION SELECT id FROM withheld WHERE id = ?1", (name,)
            ).fetchall()
        )
        self.traces.add_ids([name])
        if kind not in (kinds.INJECTION, kinds.SUMMARY):  # these only quote others
            self.traces.add_text(self.entry.get("output") or self.entry["text"])
        return (
            select(workspace, "source = ?", name) if kind != kinds.PROMPT else self._said_in(name)
        )

    def _said_in(self, prompt_id: str) -> list[Memory]:
        """An agent's memory names the prompt that it followed, but need not repeat it."""
        made = select(self.workspace, "source = ? AND state != 'purged'", prompt_id)
        return [memory for memory in made if memory.verification["factors"]["reviewed"]]

    def _find_session(self, name: str, *, is_whole: bool) -> list[Memory]:
        workspace, column = self.workspace, "session" if is_whole else "agent"
        threads = f"SELECT id FROM threads WHERE {column} = ?"
        self._held(workspace.db.execute(threads, (name,)).fetchall())
        self._add_ids(f"SELECT id FROM events WHERE thread IN ({threads}) AND NOT copy", name)
        if not is_whole:
            return []
        block_past(workspace.home, session_scope(name))
        self.sessions = {name}
        self._add_ids("SELECT id FROM documents WHERE session = ?", name)
        return select(workspace, "session = ?", name)

    def _held(self, found: list[Any]) -> list[Any]:
        if not found:
            cure = "run this in the project that it belongs to, or delete the file that holds it"
            raise HoldoverError(f"This project's store does not hold {self.subject}; {cure}")
        return found

    def _add_ids(self, query: str, *values: str) -> None:
        self.traces.add_ids(row[0] for row in self.workspace.db.execute(query, values))

    def _note(self, memories: list[Memory]) -> None:
        self.traces.add_ids(memory.id for memory in memories)
        for memory in memories:
            if not self.entry and memory.scope == model.PROJECT_SCOPE:
                continue  # everything that could quote it is going anyway
            said = occurrences(self.workspace, memory)
            history = [version["snapshot"] for version in versions(self.workspace, memory)]
            for text in {*(s["wording"] for s in said), *(h.get("content", "") for h in history)}:
                self.traces.add_text(text, is_memory=True)
            self.traces.add_ids(s["event"] for s in said if s["by_user"] and s["event"])

    def _other_projects(self) -> list[Workspace]:
        others = []
        for project in all_projects(self.workspace.home):
            has_database = os.path.exists(os.path.join(project.folder, "project.db"))
            if has_database and project.id != self.workspace.project_id:
                others.append(Workspace(self.workspace.root, self.workspace.home))
                others[-1].project_id = project.id
        return others

    def _erase_in(self, place: Workspace) -> None:
        with Transaction(place.db) as db:
            memories = [m for m in select(place, "state != 'purged'") if self._has_trace(place, m)]
            self.traces.add_ids(memory.id for memory in memories)
            self._erase_events(db)
            documents = db.execute("SELECT id, title || ' ' || text FROM documents").fetchall()
            ids = [n for n, text in documents if n in self.traces.ids or self._is_echo(text)]
            for name in (
                ids if os.path.isdir(os.path.join(place.project_folder, "handoffs")) else ()
            ):
                remove_own_file(place, name)
            index.withhold(db, ids, purge=True)
            for memory in memories:
                blank(place, memory)
            self.erased.memories += len(memories)
            for scope in place.databases():
                self._erase_occurrences(scope)

    def _has_trace(self, place: Workspace, memory: Memory) -> bool:
        history = [json.dumps(version["snapshot"]) for version in versions(place, memory)]
        return memory.id in self.traces.ids or any(map(self.traces.are_quoted_in, history))

    def _is_echo(self, text: str) -> bool:
        return self.traces.are_quoted_in(text) or self.traces.are_cited_in(text)

    def _erase_events(self, db: sqlite3.Connection) -> None:
        rows = db.execute(
            "SELECT seq, events.id, thread, kind, copy, session, transcript,"
            " text || ' ' || data || ' ' || output AS whole FROM events"
            " JOIN threads ON threads.id = thread WHERE state != 'purged' ORDER BY at, seq"
        )
        doomed, touched = [], set()
        for row in rows:
            is_own = row["id"] in self.traces.ids or row["session"] in self.sessions
            # A host's summary retells in other words whatever came before it.
            retells = row["kind"] == kinds.SUMMARY and row["thread"] in touched
            if is_own or retells or self._is_echo(row["whole"]):
                doomed.append((row["seq"],))
                touched.add(row["thread"])
                self.erased.transcripts.append(row["transcript"])
        db.executemany(_BLANK, doomed)
        # A reader's saved state can hold the start of a record.
        forget_state = (
            "UPDATE threads SET cursor = json_remove(cursor, '$.state') WHERE session = ?"
        )
        db.executemany(forget_state, [(session,) for session in self.sessions])
        self.erased.events += len(doomed)

    def _erase_occurrences(self, db: sqlite3.Connection) -> None:
        for row in db.execute("SELECT * FROM memory_occurrences").fetchall():
            is_own = row["session"] in self.sessions or row["event"] in self.traces.ids
            if is_own or self.traces.are_quoted_in(row["wording"]):
                db.execute(
                    "DELETE FROM memory_occurrences"
                    " WHERE memory = :memory AND session = :session AND event = :event",
                    dict(row),
                )
