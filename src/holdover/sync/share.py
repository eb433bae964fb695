"""Marking a memory or a handoff as shared, and taking that back. The caller asks the user."""

from holdover.handoffs.model import Fields, find_record, store
from holdover.maintenance.forget import Entry
from holdover.memory import model
from holdover.memory.edit import revise
from holdover.memory.table import find_memory
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.sync.handoffs import fields_to_send, track
from holdover.sync.links import load_links
from holdover.sync.wire import HANDOFF, MEMORY, body_of

_NOT_WORDS = ("state", "type", "by", "supersedes", "superseded_by", "stamps", "timestamp")


def check_ours(workspace: Workspace, entry: Entry) -> None:
    """Refuse what is not this user's to share or withdraw."""
    name = f"[{short(entry['id'])}]"
    if entry["kind"] not in (MEMORY, HANDOFF):
        raise HoldoverError(f"{name} is no memory or handoff; `remember` what the team should know")
    if entry.get("scope") == model.USER_SCOPE:
        raise HoldoverError(f"{name} is for all your projects; save it in this one to share it")
    if any(link.owner for link in load_links(workspace.db, [entry["id"]]).values()):
        raise HoldoverError(f"{name} is a colleague's; `forget` or correct it instead")


def words_shared(workspace: Workspace, entry: Entry) -> str:
    """All the text that the team would get."""
    if entry["kind"] == HANDOFF:
        record = find_record(workspace.db, entry["id"])
        return words_in(fields_to_send(workspace.db, record, record.saved))
    memory = find_memory(workspace, entry["id"])
    if memory.state != model.LIVE:
        raise HoldoverError(f"[{short(memory.id)}] is {memory.state}; share one that is in force")
    return words_in(body_of(model.versioned_fields(memory)))


def words_in(body: Fields) -> str:
    """The text of what is sent, on one line."""
    body = body.get("fields", body)
    values = [value for name, value in body.items() if name not in _NOT_WORDS and value]
    texts = [", ".join(value) if isinstance(value, list) else value for value in values]
    return " | ".join(" ".join(text.split()) for text in texts if isinstance(text, str))


def set_shared(workspace: Workspace, entry: Entry, *, shared: bool) -> None:
    """Let the next sync give it to the team, or withdraw it."""
    if entry["kind"] == HANDOFF:
        if shared:  # even one that came with the repository
            track(workspace.db, entry["id"])
        store(workspace.db, entry["id"], shared=shared)
    elif (memory := find_memory(workspace, entry["id"])).shared != shared:
        revise(workspace, memory, model.USER, shared=shared, tentative=False)
