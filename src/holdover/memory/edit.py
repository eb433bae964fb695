"""Changing a memory, and taking the change back."""

from itertools import pairwise
from typing import NamedTuple

from holdover.journal.lookup import event_with_text
from holdover.memory import model
from holdover.memory.corrections import acknowledgements
from holdover.memory.model import Memory
from holdover.memory.restatements import restatements
from holdover.memory.table import (
    Version,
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

MERGED = "merged"  # in a history: a correction of another memory turned out to say the same


class Step(NamedTuple):
    """A change that can be taken back. `earlier` has the changed fields as they were."""

    version: Version
    earlier: dict[str, object]


def forget(workspace: Workspace, memory: Memory, by: str) -> None:
    """Stop recalling a memory. An agent may forget only what it or Holdover made."""
    _check_may_remove(memory, by)
    if memory.state not in (model.FORGOTTEN, model.PURGED):
        retire(workspace, memory, model.FORGOTTEN, by)


def retire(workspace: Workspace, memory: Memory, state: str, by: str) -> None:
    """Take a memory out of use, and with it any exchange that says nothing else."""
    memory.state = state
    write(workspace, memory, state, by)
    index.withhold(workspace.db, restatements(workspace, memory))


def revise(workspace: Workspace, memory: Memory, by: str, **fields: object) -> None:
    """Change some of a memory's fields, which must be checked and redacted, as a new version."""
    if memory.state == model.PURGED:
        raise HoldoverError(f"[{short(memory.id)}] was purged; save a new memory instead")
    vars(memory).update(fields)
    memory.fingerprint = fingerprint(memory.content)
    write(workspace, memory, "revised", by)


def undo(workspace: Workspace, memory: Memory, by: str) -> Memory:
    """Take back the last change that still stands, and return the memory that this brings back."""
    name, past = f"[{short(memory.id)}]", history(workspace, memory)
    if memory.state == model.PURGED:
        raise HoldoverError(f"{name} was purged, which cannot be undone; save it again")
    step = last_step(past) if memory.state == model.LIVE else None
    makers = {past[-1].by, step.version.by} if step else {past[-1].by}
    if by != model.USER and not makers <= {model.AGENT, model.HOLDOVER}:
        cure = "they can undo it in a terminal, or with --yes"
        raise HoldoverError(f"The user made the last change to {name}; {cure}")
    if memory.state != model.LIVE:
        return _revive(workspace, memory, by)
    earlier = replaced_by(workspace, memory)
    absorbed = [one for one in earlier if not _is_related(workspace, one, memory)]
    if step and step.version.change == MERGED and absorbed:
        return _revive(workspace, absorbed[0], by)
    if step:
        _revert(workspace, memory, step, by)
        return memory
    if earlier:
        return undo(workspace, earlier[0], by)
    raise HoldoverError(f"{name} has no change to undo; `forget` takes it out of use")


def last_step(past: list[Version]) -> Step | None:
    """The latest change in a history that has not been undone."""
    steps = []
    # A colleague's history begins where they shared the memory.
    for before, version in pairwise(past):
        earlier = {k: v for k, v in before.snapshot.items() if version.snapshot.get(k) != v}
        # Being said again, or pinned by a promotion, is nothing that a reader could see undone.
        unseen = {"at", "pinned"} if version.by == model.HOLDOVER else {"at"}
        is_edit = version.change in ("revised", "repeated") and earlier.keys() - unseen
        if is_edit or version.change == MERGED:
            steps.append(Step(version, earlier))
        elif version.change == "undone":
            del steps[-1:]
    return steps[-1] if steps else None


def replaced_by(workspace: Workspace, memory: Memory) -> list[Memory]:
    """The memories that it has taken the place of, the latest first."""
    found = select(workspace, "superseded_by = ? AND state = 'superseded'", memory.id)
    return sorted(found, key=lambda one: -one.updated)


def earlier_versions(workspace: Workspace, memory: Memory) -> list[Memory]:
    """The memory that it corrected, the one that this corrected, and so on."""
    return _chain(workspace, memory, "supersedes")[1:]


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


def _check_may_remove(memory: Memory, by: str) -> None:
    if by != model.USER and (memory.by == model.USER or memory.author or memory.pinned):
        raise HoldoverError(
            f"[{short(memory.id)}] is not the agent's to forget; the user can run "
            f"`holdover forget {short(memory.id)}` in a terminal, or with --yes"
        )


def _revert(workspace: Workspace, memory: Memory, step: Step, by: str) -> None:
    vars(memory).update(step.earlier)
    write(workspace, memory, "undone", by)


def _revive(workspace: Workspace, memory: Memory, by: str) -> Memory:
    """Of a memory and its corrections, only one is ever in force."""
    if memory.state == model.FORGOTTEN and memory.superseded_by:
        retire(workspace, memory, model.SUPERSEDED, by)
        return memory
    lineage = _chain(workspace, memory, "supersedes")
    heads = {head.id: head for one in lineage for head in _chain(workspace, one, "superseded_by")}
    for other in (one for one in heads.values() if one.state == model.LIVE):
        if not _is_related(workspace, other, memory):  # it stood by itself before the two merged
            step = last_step(history(workspace, other))
            if other.id == memory.superseded_by and step and step.version.change == MERGED:
                _revert(workspace, other, step, by)
        elif memory.superseded_by:
            forget(workspace, other, by)
        else:
            _check_may_remove(other, by)
            other.superseded_by = memory.id
            retire(workspace, other, model.SUPERSEDED, by)
    memory.state, memory.superseded_by = model.LIVE, ""
    write(workspace, memory, "restored", by)
    _release_messages(workspace, memory)
    return memory


def _chain(workspace: Workspace, memory: Memory, link: str) -> list[Memory]:
    """A memory, and those that one of its two links leads to within this project."""
    chain = {memory.id: memory}
    while (found := select(workspace, "id = ?", getattr(memory, link))) and found[
        0
    ].id not in chain:
        memory = chain[found[0].id] = found[0]
    return list(chain.values())


def _is_related(workspace: Workspace, one: Memory, other: Memory) -> bool:
    """Whether both are versions of one original."""
    return len({_chain(workspace, memory, "supersedes")[-1].id for memory in (one, other)}) == 1


def _release_messages(workspace: Workspace, memory: Memory) -> None:
    """Let its messages be found again, but for those that were forgotten in their own right."""
    db = workspace.db
    for said in occurrences(workspace, memory):
        ids = [said["event"], *acknowledgements(db, said["event"], said["wording"])]
        ids += acknowledgements(db, said["event"], memory.content)
        events = (event_with_text(db, one) for one in ids)
        index.release(db, [one.id for one in events if one and one.state != model.FORGOTTEN])
