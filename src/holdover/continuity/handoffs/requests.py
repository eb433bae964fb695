"""Resuming on request, from the command line or by the agent's own call."""

from __future__ import annotations

from holdover.continuity import marks
from holdover.continuity.handoffs.predecessors import left_on_branch
from holdover.continuity.handoffs.records import Record, find_record, latest_records, load_record
from holdover.continuity.handoffs.resuming import resume
from holdover.journal.injections import record_injection
from holdover.journal.threads import Thread
from holdover.packing.items import clip
from holdover.packing.packer import pack
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_TOKENS = 4_000


def resume_on_request(
    workspace: Workspace, reference: str, thread: Thread | None
) -> tuple[Record, str]:
    """The handoff with this id, or else the one that can be meant, and the text that resumes it."""
    record = find_record(workspace.db, reference) if reference else _meant(workspace, thread)
    items = resume(workspace, record, thread)
    packed = pack(items, _TOKENS, how_to_fetch="`show` prints any [ID] whole.")
    if thread:
        given = [(p.item.id, p.item.kind, p.tokens) for p in packed.included]
        record_injection(thread, "resume", packed.text, packed.tokens, given)
    return record, packed.text


def _meant(workspace: Workspace, thread: Thread | None) -> Record:
    linked = (
        marks.read_mark(thread, marks.RESUMED) or marks.read_mark(thread, marks.OFFERED)
        if thread
        else ""
    )
    found = [record for one in linked.split() if (record := load_record(workspace.db, one))]
    session, host = (thread.session, thread.host) if thread else ("", "")
    found = found or left_on_branch(workspace, session, asked_in=host)
    if len(found) == 1:
        return found[0]
    choices = found or latest_records(workspace.db, 5)
    if not choices:
        raise HoldoverError("This project has no handoff yet; there is nothing to resume")
    cause = "Several sessions left work" if found else "No closed session left work"
    listed = "; ".join(f"[{short(one.id)}] {clip(one.topic, 60)}" for one in choices)
    raise HoldoverError(f"{cause} on this branch; give the id that the user means: {listed}")
