"""Forgetting whatever has an id, and undoing that."""

from collections.abc import Mapping
from typing import Any

from holdover.journal.events import LIVE, PROMPT, PURGED
from holdover.journal.table import change_state
from holdover.memory import edit, model
from holdover.memory.table import find_memory, select
from holdover.packing.items import clip
from holdover.search import index
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_RESTING_ON = """state = ?2 AND id IN (
    SELECT memory FROM lessons JOIN memory_occurrences USING (memory) GROUP BY memory
    HAVING max(event = ?1) AND min(event = ?1 OR EXISTS (
        SELECT 1 FROM events WHERE events.id = event AND events.state = 'forgotten')))"""

Entry = Mapping[str, Any]  # what `show` finds


def forget_entry(workspace: Workspace, entry: Entry, by: str) -> str:
    """Keep something from being recalled or restored, and say what was done."""
    name = f"[{short(entry['id'])}]"
    if entry.get("state") == PURGED:
        return f"{name} was purged already."
    if entry["kind"] == "memory":
        edit.forget(workspace, find_memory(workspace, entry["id"]), by)
    else:
        _check(workspace, entry, by)
        with Transaction(workspace.db) as db:
            index.withhold(db, [entry["id"]])
            change_state(db, entry["id"], LIVE, model.FORGOTTEN)
        for memory in _made_from(workspace, entry, model.LIVE):
            edit.forget(workspace, memory, by)
    undoing = f"`holdover forget --undo {short(entry['id'])}` brings it back."
    return f"Forgot {name} {clip(entry['text'], 100)}\n{undoing}"


def undo(workspace: Workspace, entry: Entry, by: str) -> str:
    """Bring back what was forgotten, or take back a correction, and say what was done."""
    name = f"[{short(entry['id'])}]"
    if entry["kind"] == "memory":
        memory = edit.undo(workspace, find_memory(workspace, entry["id"]), by)
        return f"Restored [{short(memory.id)}] {clip(memory.content, 100)}"
    _check(workspace, entry, by)
    with Transaction(workspace.db) as db:
        if not index.release(db, [entry["id"]]):
            cause = "was purged" if entry.get("state") == PURGED else "is not forgotten"
            raise HoldoverError(f"{name} {cause}; there is nothing to undo")
        change_state(db, entry["id"], model.FORGOTTEN, LIVE)
    for memory in _made_from(workspace, entry, model.FORGOTTEN):
        edit.undo(workspace, memory, by)
    return f"Restored {name} {clip(entry['text'], 100)}"


def _made_from(workspace: Workspace, entry: Entry, state: str) -> list[model.Memory]:
    """What the user dictated in a message, and the lessons that have no other live quote."""
    dictated = select(workspace, "source = ? AND by = 'user' AND state = ?", entry["id"], state)
    return dictated + select(workspace, _RESTING_ON, entry["id"], state)


def _check(workspace: Workspace, entry: Entry, by: str) -> None:
    name = short(entry["id"])
    if entry["kind"] in ("session", "subagent"):
        raise HoldoverError(f"{name} is a whole session; only `forget --purge` removes one")
    held = (
        "SELECT 1 FROM events WHERE id = ?1 UNION ALL SELECT 1 FROM documents WHERE id = ?1"
        " UNION ALL SELECT 1 FROM command_failures WHERE pitfall = ?1"
    )
    if not workspace.db.execute(held, (entry["id"],)).fetchone():
        cure = "edit the file that holds it, or run this in its own project"
        raise HoldoverError(
            f"This project's store does not hold the {entry['kind']} {name}; {cure}"
        )
    if by != model.USER and entry["kind"] in (PROMPT, "commit"):
        raise HoldoverError(
            f"[{name}] is not the agent's to forget; the user can run "
            f"`holdover forget {name}` in a terminal, or with --yes"
        )
