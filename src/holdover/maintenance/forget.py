"""Forgetting whatever has an id, and undoing that."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from holdover.journal.events import LIVE, PROMPT, PURGED
from holdover.journal.lookup import event_with_text
from holdover.journal.table import change_state
from holdover.maintenance.backup import renew_backups
from holdover.memory import edit, model
from holdover.memory.restatements import restatements
from holdover.memory.table import find_memory, select
from holdover.packing.items import clip
from holdover.pitfalls.listing import PITFALL
from holdover.pitfalls.render import describe
from holdover.pitfalls.table import load_pitfalls
from holdover.promotion.lookup import still_promoted
from holdover.search import index
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_RESTING_ON = """state = ?2 AND id IN (
    SELECT memory FROM lessons JOIN memory_occurrences USING (memory) GROUP BY memory
    HAVING max(event = ?1) AND min(event = ?1 OR EXISTS (
        SELECT 1 FROM events WHERE events.id = event AND events.state = 'forgotten')))"""
# In a store of format 8, an event that was forgotten and then purged is marked only as forgotten.
_WITHHELD = """
    SELECT id, kind, text, at FROM withheld CROSS JOIN events USING (id)
    WHERE NOT purged AND state != 'purged'
    UNION SELECT id, kind, iif(title = '', text, title), at FROM withheld
    CROSS JOIN documents USING (id) WHERE NOT purged AND event IS NULL
    ORDER BY at DESC LIMIT ?"""
_WITHHELD_PITFALLS = """SELECT id FROM withheld
    WHERE NOT purged AND EXISTS (SELECT 1 FROM command_failures WHERE pitfall = id)"""

Entry = Mapping[str, Any]  # what `show` finds


class Hidden(NamedTuple):
    """Something that forgetting keeps from being recalled."""

    id: str
    kind: str
    text: str
    at: float

    def __str__(self) -> str:
        return f"Hidden with it: [{short(self.id)}] {clip(self.text, 100)}"


def forget_entry(workspace: Workspace, entry: Entry, by: str) -> str:
    """Keep something from being recalled or restored, and say what was done."""
    name = f"[{short(entry['id'])}]"
    if entry.get("state") == PURGED:
        return f"{name} was purged already."
    others = list(map(str, hidden_with(workspace, entry)))
    if entry["kind"] == "memory":
        forget_memory(workspace, find_memory(workspace, entry["id"]), by)
    else:
        _check(workspace, entry, by)
        with Transaction(workspace.db) as db:
            index.withhold(db, [entry["id"]])
            change_state(db, entry["id"], LIVE, model.FORGOTTEN)
        for memory in _made_from(workspace, entry, model.LIVE):
            edit.forget(workspace, memory, by)
        renew_backups(workspace)
    others.append(f"`holdover forget --undo {short(entry['id'])}` brings it back.")
    others += still_promoted(workspace, entry["id"])
    return "\n".join([f"Forgot {name} {clip(entry['text'], 100)}", *others])


def forget_memory(workspace: Workspace, memory: model.Memory, by: str) -> None:
    """Take a memory out of use, in the backups too. A lesson is then never learned again."""
    edit.forget(workspace, memory, by)
    renew_backups(workspace)


def hidden_with(workspace: Workspace, entry: Entry) -> list[Hidden]:
    """What else forgetting it hides, or has hidden if it is forgotten."""
    if entry["kind"] == "memory":
        memories = select(workspace, "id = ?", entry["id"])
    else:
        memories = _made_from(workspace, entry, entry.get("state", model.LIVE))
    ids = dict.fromkeys(one for memory in memories for one in restatements(workspace, memory))
    events = filter(None, (event_with_text(workspace.db, one) for one in ids))
    found = [Hidden(memory.id, "memory", memory.content, memory.at) for memory in memories]
    found += [Hidden(event.id, event.kind, event.text, event.at) for event in events]
    return [one for one in found if one.id != entry["id"]]


def list_forgotten(workspace: Workspace, limit: int) -> list[Hidden]:
    """The hidden messages, commits, handoffs and pitfalls, newest first."""
    db = workspace.db
    found = [Hidden(*row) for row in db.execute(_WITHHELD, (limit,))]
    pitfalls = load_pitfalls(db, [name for (name,) in db.execute(_WITHHELD_PITFALLS)])
    found += [Hidden(one.id, PITFALL, describe(one, 100), one.at) for one in pitfalls]
    return sorted(found, key=lambda one: -one.at)[:limit]


def undo(workspace: Workspace, entry: Entry, by: str) -> str:
    """Bring back what was forgotten, or take back a correction, and say what was done."""
    name = f"[{short(entry['id'])}]"
    if entry["kind"] == "memory":
        memory = edit.undo(workspace, find_memory(workspace, entry["id"]), by)
        return f"Restored [{short(memory.id)}] {clip(memory.content, 100)}"
    _check(workspace, entry, by)
    with Transaction(workspace.db) as db:
        is_purged = entry.get("state") == PURGED
        if is_purged or not index.release(db, [entry["id"]]):
            cause = "was purged" if is_purged else "is not forgotten"
            raise HoldoverError(f"{name} {cause}; there is nothing to undo")
        change_state(db, entry["id"], model.FORGOTTEN, LIVE)
    for memory in _made_from(workspace, entry, model.FORGOTTEN):
        edit.undo(workspace, memory, by)
    return f"Restored {name} {clip(entry['text'], 100)}"


def _made_from(workspace: Workspace, entry: Entry, state: str) -> list[model.Memory]:
    """What the user dictated in a message, and the lessons that have no other live quote."""
    dictated = select(workspace, "source = ? AND by = 'user' AND state = ?", entry["id"], state)
    lessons = select(workspace, _RESTING_ON, entry["id"], state)
    return list({memory.id: memory for memory in dictated + lessons}.values())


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
