"""Purging one thing, a session or a project from the home, for good."""

import json
import os
import sqlite3
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from holdover.handoffs.model import set_columns
from holdover.handoffs.write import remove_own_file
from holdover.journal import events as kinds
from holdover.journal import marks, table
from holdover.journal.pauses import block_past, project_scope, session_scope
from holdover.journal.threads import purge_threads
from holdover.maintenance.forget import Entry
from holdover.maintenance.purge_copies import Traces, clear_files, rewrite
from holdover.maintenance.relink import projects_holding
from holdover.memory import model
from holdover.memory.corrections import acknowledgements
from holdover.memory.model import USER_SCOPE, Memory
from holdover.memory.table import blank, history, occurrences, remove_occurrence, select
from holdover.packing.items import clip
from holdover.pitfalls.listing import PITFALL
from holdover.pitfalls.table import purge_failures
from holdover.search import index
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_HELD = "SELECT id FROM events UNION ALL SELECT id FROM documents UNION ALL SELECT id FROM handoffs"
_TEXTS = """
    SELECT text || ' ' || data || ' ' || output FROM events
    UNION ALL SELECT content || ' ' || context FROM memories"""
_SHORTEST_TEXT = 4
_EVENTS = """
    SELECT seq, events.id, thread, kind, session, transcript,
        text || ' ' || data || ' ' || output AS whole
    FROM events JOIN threads ON threads.id = thread WHERE state != 'purged' ORDER BY at, seq"""
_FORGOTTEN_AND_ERASED = """
    SELECT id FROM withheld CROSS JOIN events USING (id) WHERE NOT purged
    GROUP BY id HAVING min(state = 'purged')"""
# What went to the team may since have been replaced here by other words.
_HANDOFFS = """
    SELECT id, session, saved || coalesce(words, '') AS saved, derived, branch
    FROM handoffs LEFT JOIN sync_handoffs USING (id)"""
_THREADS = f"""
    SELECT session, branch || ' ' || cursor || ' ' || coalesce(value, '')
    FROM threads LEFT JOIN thread_marks ON thread = id AND name = '{marks.STOPPED}'"""


@dataclass
class Erased:
    """What a purge removed, and the hosts' own transcripts that still hold it."""

    memories: int = 0
    events: int = 0
    transcripts: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        """As `forget --purge --json` prints it."""
        return {"memories": self.memories, "events": self.events, "transcripts": self.transcripts}


def subject_of(workspace: Workspace, entry: Entry | None) -> str:
    """What a purge would erase, for asking the user."""
    if entry is None:
        return f"everything stored about {workspace.root}"
    if entry["kind"] in ("session", "subagent"):
        return f"the {entry['kind']} {entry['id']}"
    return f"[{short(entry['id'])}] “{clip(entry['text'], 80)}”"


def purge(workspace: Workspace, entry: Entry | None) -> Erased:
    """Erase what `show` found, or else the project. Running it again completes a broken-off one.

    Whatever quotes the text is erased whole, since a transcript that is read again would undo
    a partial change. Bring the journal up to date first, or a quotation could arrive later.
    """
    target = _Target(workspace, entry)
    if entry is None:
        block_past(workspace.home, project_scope(workspace.project_id))
    elif target.sessions:
        block_past(workspace.home, session_scope(entry["id"]))
    elif entry["kind"] == PITFALL:
        index.withhold(workspace.db, [entry["id"]], purge=True)
    eraser = _Eraser(target.traces, target.sessions)
    return eraser.run(workspace, target.other_holders(), whole_project=entry is None)


def purge_text(workspace: Workspace, text: str) -> Erased:
    """Erase, in every project, whatever holds a string, in any letter case or spacing."""
    eraser = _Eraser(_traces_of(text), set())
    return eraser.run(workspace, workspace.other_projects(), whole_project=False)


def count_holders(workspace: Workspace, text: str) -> int:
    """How many journal entries and memories `purge_text` would find, for asking the user."""
    traces, count = _traces_of(text), 0
    with ExitStack() as stack:
        others = [stack.enter_context(other).db for other in workspace.other_projects()]
        for db in (*others, *workspace.databases()):
            count += sum(traces.are_quoted_in(row[0]) for row in db.execute(_TEXTS))
    return count


def _traces_of(text: str) -> Traces:
    if len(text.strip()) < _SHORTEST_TEXT:
        raise HoldoverError(f"That would erase too much; give {_SHORTEST_TEXT} characters or more")
    traces = Traces()
    traces.add_string(text)
    return traces


class _Target:
    """The memories, sessions and traces of what `show` found, or without that, of the project."""

    def __init__(self, workspace: Workspace, entry: Entry | None) -> None:
        self.workspace, self.entry, self.traces = workspace, entry, Traces()
        self.sessions: set[str] = set()
        self.memories: list[Memory] = []
        self._near: set[int] = set()  # the threads whose events are neighbours already
        if entry is None:
            self._project()
        elif not self._is_here(entry):
            cure = "run this in the project that it belongs to, or delete the file that holds it"
            raise HoldoverError(f"This project's store does not hold {entry['id']}; {cure}")
        self.traces.add_ids(memory.id for memory in self.memories)
        for memory in self.memories:
            if entry or memory.scope == USER_SCOPE:  # else all that could quote it goes too
                self._add_wordings(memory)

    def other_holders(self) -> list[Workspace]:
        """The other projects that may have a copy."""
        if any(memory.scope == USER_SCOPE for memory in self.memories):
            return self.workspace.other_projects()
        folders = self._column("SELECT DISTINCT root FROM threads WHERE root != ''")
        return projects_holding(self.workspace, folders) if self.entry else []

    def _is_here(self, entry: Entry) -> bool:
        if entry["kind"] == "memory":
            self.memories = select(self.workspace, "id = ?", entry["id"])
            return bool(self.memories)
        if entry["kind"] in ("session", "subagent"):
            return self._session(entry["id"], is_whole=entry["kind"] == "session")
        if entry["kind"] == PITFALL:
            query = "SELECT event FROM command_failures WHERE pitfall = ?"
            self.traces.add_ids([entry["id"], *(failed := self._column(query, entry["id"]))])
            return bool(failed)
        return self._item(entry)

    def _project(self) -> None:
        self.sessions = set(self._column("SELECT session FROM threads"))
        self.traces.add_ids(self._column(_HELD))
        # What the user saved for all their projects is not this one's, unless it was said here.
        self.memories = [
            memory
            for memory in select(self.workspace, "true")
            if memory.scope == model.PROJECT_SCOPE or memory.session in self.sessions
        ]

    def _session(self, name: str, *, is_whole: bool) -> bool:
        threads = f"SELECT id FROM threads WHERE {'session' if is_whole else 'agent'} = ?"
        events = f"SELECT id FROM events WHERE thread IN ({threads}) AND NOT copy"
        self.traces.add_ids(self._column(events, name))
        if is_whole:
            self.sessions = {name}
            self.memories = select(self.workspace, "session = ?", name)
            for holder in ("documents", "handoffs"):
                query = f"SELECT id FROM {holder} WHERE session = ?"
                self.traces.add_ids(self._column(query, name))
        return bool(self._column(threads, name))

    def _item(self, entry: Entry) -> bool:
        self._add_message(entry["id"], entry["text"])
        if entry["kind"] not in (kinds.INJECTION, kinds.SUMMARY):  # these only quote others
            for text in (entry["text"], entry.get("output", "")):
                self.traces.add_text(text)
        # An agent's memory names the prompt that it followed, but need not repeat it.
        self.memories = [
            memory
            for memory in select(self.workspace, "source = ? AND state != 'purged'", entry["id"])
            if memory.by != model.AGENT or memory.verification["factors"]["reviewed"]
        ]
        held = f"SELECT id FROM ({_HELD} UNION ALL SELECT id FROM withheld) WHERE id = ?"
        return bool(self._column(held, entry["id"]))

    def _add_wordings(self, memory: Memory) -> None:
        said = occurrences(self.workspace, memory)
        snapshots = [version.snapshot for version in history(self.workspace, memory)]
        for text in {one["wording"] for one in said} | {s.get("content", "") for s in snapshots}:
            self.traces.add_text(text, is_memory=True)
        for one in said:
            if one["by_user"] and one["event"]:
                self._add_message(one["event"], one["wording"])

    def _add_message(self, event: str, said: str) -> None:
        self.traces.add_ids([event, *acknowledgements(self.workspace.db, event, said)])
        for thread in (
            set(self._column("SELECT thread FROM events WHERE id = ?", event)) - self._near
        ):
            self._near.add(thread)
            self.traces.add_neighbours(
                self._column("SELECT id FROM events WHERE thread = ?", thread)
            )

    def _column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.workspace.db.execute(query, values)]


class _Eraser:
    def __init__(self, traces: Traces, sessions: set[str]) -> None:
        self.traces, self.sessions, self.erased = traces, sessions, Erased()

    def run(self, workspace: Workspace, others: list[Workspace], *, whole_project: bool) -> Erased:
        with ExitStack() as stack:
            for other in others:
                stack.enter_context(other)
            # Quotations go first: once the original is blank, nothing could find them.
            for place in (*others, workspace):
                clear_files(place, self.traces, whole_project=whole_project and place is workspace)
                self.erase(place, with_user_scope=place is workspace)
            for db in (*(other.db for other in others), *workspace.databases()):
                rewrite(db)
        self.erased.transcripts = sorted(filter(os.path.exists, set(self.erased.transcripts)))
        return self.erased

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
            purge_failures(db, self.traces.are_quoted_in)
            self._documents(place)
            for memory in memories:
                blank(place, memory)
            for scope in place.databases() if with_user_scope else [db]:
                self._occurrences(scope)
        self.erased.memories += len(memories)

    def _holds(self, place: Workspace, memory: Memory) -> bool:
        said = occurrences(place, memory) if model.is_lesson(memory) else []
        if said and all(self._takes(one["session"], one["event"], one["wording"]) for one in said):
            return True  # a lesson goes with the last of its quotes
        is_own = memory.id in self.traces.ids or memory.session in self.sessions
        return is_own or any(
            self.traces.are_quoted_in(json.dumps(version.snapshot))
            for version in history(place, memory)
        )

    def _handoffs(self, place: Workspace) -> None:
        for row in place.db.execute(_HANDOFFS).fetchall():
            if self._takes(row["session"], row["id"], row["saved"]):
                self.traces.add_ids([row["id"]])
                remove_own_file(place, row["id"])
                index.withhold(place.db, [row["id"]], purge=True)
            elif self.traces.are_quoted_in(row["derived"]):  # it is derived again, without that
                set_columns(place.db, row["id"], derived="{}")
            if row["id"] in self.traces.ids or self.traces.are_quoted_in(row["branch"]):
                set_columns(place.db, row["id"], branch="")

    def _events(self, db: sqlite3.Connection) -> None:
        doomed, touched = [], set()
        for row in db.execute(_EVENTS):
            # A host's summary retells in other words whatever came before it.
            if self._goes(row) or (row["kind"] == kinds.SUMMARY and row["thread"] in touched):
                doomed.append(row["seq"])
                touched.add(row["thread"])
                self.erased.transcripts.append(row["transcript"])
        table.purge(db, doomed)
        index.withhold(db, [name for (name,) in db.execute(_FORGOTTEN_AND_ERASED)], purge=True)
        holders = {name for name, text in db.execute(_THREADS) if self.traces.are_quoted_in(text)}
        for session in self.sessions | holders:
            purge_threads(db, session)
            marks.clear_marks(db, session, marks.STOPPED)
        self.erased.events += len(doomed)

    def _goes(self, event: sqlite3.Row) -> bool:
        if event["id"] in self.traces.ids or event["session"] in self.sessions:
            return True
        text = event["whole"]
        is_ours = event["kind"] == kinds.INJECTION or (
            event["kind"] == kinds.CALL and "holdover" in text
        )
        return self.traces.are_quoted_in(text) or self.traces.are_cited_in(text, nearby=is_ours)

    def _documents(self, place: Workspace) -> None:
        query = "SELECT id FROM documents WHERE kind NOT IN ('turn', 'commit', 'memory')"
        for (name,) in place.db.execute(query).fetchall():
            if name in self.traces.ids:
                remove_own_file(place, name)
        rows = place.db.execute(
            "SELECT id, title || ' ' || text || files FROM documents"
        ).fetchall()
        ids = [n for n, text in rows if n in self.traces.ids or self.traces.are_quoted_in(text)]
        index.withhold(place.db, ids, purge=True)

    def _occurrences(self, db: sqlite3.Connection) -> None:
        for row in db.execute("SELECT * FROM memory_occurrences").fetchall():
            if self._takes(row["session"], row["event"], row["wording"]):
                remove_occurrence(db, row["memory"], row["event"], row["session"])

    def _takes(self, session: str, name: str, text: str) -> bool:
        is_own = session in self.sessions or name in self.traces.ids
        return is_own or self.traces.are_quoted_in(text)
