"""Taking away the standing of memories that rest on text which the user did not type."""

from collections.abc import Callable

from holdover.journal.events import PROMPT, PURGED
from holdover.journal.table import load_events
from holdover.memory import model
from holdover.memory.edit import retract, revise
from holdover.memory.table import select
from holdover.store.workspace import Workspace
from holdover.text.pasted import typed_text
from holdover.text.similarity import subject

_TYPED_SHARE = 0.8  # of a memory's terms; the rest may be the cue that was taken off or a joint


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Check each memory that is held as the user's word against the message that it came from."""
    said = "SELECT memory, event, wording FROM memory_occurrences WHERE by_user AND event != ''"
    for db in workspace.databases():
        for memory_id, event, wording in db.execute(said).fetchall():
            if _is_disproved(workspace, event, wording):
                retract(workspace, memory_id, event)
    unmark_disproved(workspace)
    return {}


def unmark_disproved(workspace: Workspace, session: str = "") -> None:
    """An agent's memory that was verified as the user's word, and was not, is unverified again."""
    condition = "state = 'live' AND by = 'agent' AND instr(verification, 'manual_check')"
    where = f"{condition} AND session {'=' if session else '>='} ?"
    for memory in select(workspace, where, session):
        is_by_word = memory.verification["evidence"] == model.users_word()["evidence"]
        if is_by_word and _is_disproved(workspace, memory.source, memory.content):
            grounds = [("assumption", "The message that said so was not typed by the user")]
            verification = model.verification(model.UNVERIFIED, grounds)
            revise(workspace, memory, model.HOLDOVER, verification=verification)


def _is_disproved(workspace: Workspace, event_id: str, wording: str) -> bool:
    for message in load_events(workspace.db, "id = ? AND state != ? LIMIT 1", event_id, PURGED):
        # Only what the message holds counts: a memory may have been saved by hand beside it.
        terms = subject(wording)
        whole = subject(message.data.get("original") or message.text)
        typed = subject(typed_text(message.text)) if message.kind == PROMPT else set()
        return len(terms & typed) < _TYPED_SHARE * len(terms) <= len(terms & whole)
    return False
