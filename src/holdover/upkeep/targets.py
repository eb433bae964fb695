"""What a purge is asked to erase: one thing, a session or a project."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from holdover.journal import events as kinds
from holdover.memory import model
from holdover.memory.model import Memory
from holdover.memory.replies import acknowledgements
from holdover.memory.rows import occurrences, select, versions
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.upkeep.traces import Traces

_HELD = "SELECT id FROM events UNION ALL SELECT id FROM documents UNION ALL SELECT id FROM handoffs"


class Target:
    """The memories, sessions and traces of what `show` found, or without that, of the project."""

    def __init__(self, workspace: Workspace, entry: Mapping[str, Any] | None) -> None:
        self.workspace, self.traces = workspace, Traces()
        self.sessions: set[str] = set()
        self.memories: list[Memory] = []
        if entry is None:
            self._project()
        elif not self._is_here(entry):
            cure = "run this in the project that it belongs to, or delete the file that holds it"
            raise HoldoverError(f"This project's store does not hold {entry['id']}; {cure}")
        self.traces.add_ids(memory.id for memory in self.memories)
        for memory in self.memories:
            if entry or memory.scope == model.USER_SCOPE:  # else all that could quote it goes too
                self._add_wordings(memory)

    def _is_here(self, entry: Mapping[str, Any]) -> bool:
        if entry["kind"] == "memory":
            self.memories = select(self.workspace, "id = ?", entry["id"])
            return bool(self.memories)
        if entry["kind"] in ("session", "subagent"):
            return self._session(entry["id"], is_whole=entry["kind"] == "session")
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
            for table in ("documents", "handoffs"):
                self.traces.add_ids(self._column(f"SELECT id FROM {table} WHERE session = ?", name))
        return bool(self._column(threads, name))

    def _item(self, entry: Mapping[str, Any]) -> bool:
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
        snapshots = [version["snapshot"] for version in versions(self.workspace, memory)]
        for text in {one["wording"] for one in said} | {s.get("content", "") for s in snapshots}:
            self.traces.add_text(text, is_memory=True)
        for one in said:
            if one["by_user"] and one["event"]:
                self._add_message(one["event"], one["wording"])

    def _add_message(self, event: str, said: str) -> None:
        self.traces.add_ids([event, *acknowledgements(self.workspace.db, event, said)])
        threads = "SELECT thread FROM events WHERE id = ?"
        near = self._column(f"SELECT id FROM events WHERE thread IN ({threads})", event)
        self.traces.add_neighbours(near)

    def _column(self, query: str, *values: str) -> list[Any]:
        return [row[0] for row in self.workspace.db.execute(query, values)]
