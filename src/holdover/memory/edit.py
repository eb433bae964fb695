"""Changing a memory, and taking the change back."""

from holdover.memory import model
from holdover.memory.corrections import acknowledgements
from holdover.memory.model import Memory
from holdover.memory.table import (
    database_of,
    find_memory,
    history,
    occurrences,
    remove_occurrence,
    select,
    write,
)
from holdover.search import index
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.similarity import fingerprint

_ASIDE = 80  # characters that a message may hold beside a statement, and still be just that


def forget(workspace: Workspace, memory: Memory, by: str) -> None:
    """Stop recalling a memory. An agent may forget only what it or Holdover made."""
    if by != model.USER and (memory.by == model.USER or memory.author or memory.pinned):
        raise HoldoverError(
            f"[{short(memory.id)}] is not the agent's to forget; the user can run "
            f"`holdover forget {short(memory.id)}` in a terminal, or with --yes"
        )
    if memory.state not in (model.FORGOTTEN, model.PURGED):
        retire(workspace, memory, model.FORGOTTEN, by)


def retire(workspace: Workspace, memory: Memory, state: str, by: str) -> None:
    """Take a memory out of use, and with it any exchange that says nothing else."""
    memory.state = state
    write(workspace, memory, state, by)
    index.withhold(workspace.db, _bare_sources(workspace, memory))


def revise(workspace: Workspace, memory: Memory, by: str, **fields: object) -> None:
    """Change some of a memory's fields, which must be checked and redacted, as a new version."""
    if memory.state == model.PURGED:
        raise HoldoverError(f"[{short(memory.id)}] was purged; save a new memory instead")
    vars(memory).update(fields)
    memory.fingerprint = fingerprint(memory.content)
    write(workspace, memory, "revised", by)


def undo(workspace: Workspace, memory: Memory, by: str) -> Memory:
    """Take back a memory's last change, and return the memory that is in force because of it."""
    name, past = f"[{short(memory.id)}]", history(workspace, memory)
    if memory.state == model.PURGED:
        raise HoldoverError(f"{name} was purged, which cannot be undone; save it again")
    if by != model.USER and past[-1].by not in (model.AGENT, model.HOLDOVER):
        cure = "they can undo it in a terminal, or with --yes"
        raise HoldoverError(f"The user made the last change to {name}; {cure}")
    if memory.state != model.LIVE:
        return _revive(workspace, memory, by)
    # A colleague's history begins where they shared the memory.
    if past[-1].change in ("revised", "repeated") and len(past) > 1:
        vars(memory).update(past[-2].snapshot)
        write(workspace, memory, "undone", by)
        return memory
    for corrected in select(
        workspace, "id = ? AND superseded_by = ?", memory.supersedes, memory.id
    ):
        return undo(workspace, corrected, by)
    raise HoldoverError(f"{name} has no change to undo; `forget` takes it out of use")


def retract(workspace: Workspace, memory_id: str, event: str) -> None:
    """Drop an occurrence. A memory that has no other goes, and what it corrected comes back."""
    memory = find_memory(workspace, memory_id)
    for said in occurrences(workspace, memory):
        if said["event"] == event:
            remove_occurrence(database_of(workspace, memory), memory.id, event, said["session"])
    if memory.state == model.LIVE and not occurrences(workspace, memory):
        forget(workspace, memory, model.USER)
        condition = "id = ? AND superseded_by = ? AND state = 'superseded'"
        for corrected in select(workspace, condition, memory.supersedes, memory.id):
            _revive(workspace, corrected, model.USER)


def _revive(workspace: Workspace, memory: Memory, by: str) -> Memory:
    if memory.state == model.FORGOTTEN and memory.superseded_by:
        retire(workspace, memory, model.SUPERSEDED, by)
        return memory
    correction, seen = memory, {memory.id}
    while correction.superseded_by and correction.superseded_by not in seen:
        seen.add(correction.superseded_by)
        if not select(workspace, "id = ?", correction.superseded_by):
            break  # it is another project's
        correction = find_memory(workspace, correction.superseded_by)
    if correction is not memory and correction.state == model.LIVE:
        forget(workspace, correction, by)
    memory.state, memory.superseded_by = model.LIVE, ""
    write(workspace, memory, "restored", by)
    index.release(workspace.db, _bare_sources(workspace, memory))
    return memory


def _bare_sources(workspace: Workspace, memory: Memory) -> list[str]:
    """The messages that say the memory and no more, and the answers that say it back."""
    query = "SELECT 1 FROM events WHERE id = ? AND kind = 'prompt' AND length(text) <= ?"
    db, ids = workspace.db, []
    for said in occurrences(workspace, memory):
        event, wording = said["event"], said["wording"]
        if db.execute(query, (event, len(wording) + _ASIDE)).fetchone():
            ids += [event, *acknowledgements(db, event, wording)]
    return ids
