"""Handoffs that an agent or a person writes, improves or shares."""

import os
import time
from typing import Any

from holdover.formats.document import Document
from holdover.formats.files import MAX_BYTES
from holdover.formats.validation import validate
from holdover.handoffs.checkout import commit_at
from holdover.handoffs.model import StoredHandoff, load_record, store
from holdover.handoffs.refresh import handoff_of
from holdover.handoffs.schema import Handoff
from holdover.handoffs.write import as_ledger, as_yaml, path_for, write_file
from holdover.journal.threads import Thread
from holdover.store.errors import HoldoverError
from holdover.store.ids import handoff_id, new_id
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time


def save(workspace: Workspace, thread: Thread | None, given: dict[str, Any]) -> StoredHandoff:
    """Improve a session's handoff with the fields that are not None, or make one that has none."""
    given = {name: value for name, value in given.items() if value is not None}
    known, now = handoff_of(thread) if thread else None, time.time()
    if known and not given:
        return known
    if not known and "task_summary" not in given:
        raise HoldoverError("There is no recorded work to derive a handoff from; give a summary")
    checkout, session = workspace.checkout, thread.session if thread else ""
    place = {"timestamp": iso_time(now), "branch": checkout.branch}
    place["commit"] = commit_at(checkout, now)[:12]
    saved = (known.still_saved if known else {} if thread else place) | given
    if given.get("current_state") == "complete":
        saved.setdefault("next_steps", [])
    _check({"task_summary": "-", "current_state": "implementing"} | saved)
    record = store(
        workspace.db, handoff_id(session) if session else new_id(), saved=saved, saved_at=now,
        session=session, root=workspace.root, at=known.at if known else now,
    )  # fmt: skip
    if thread:
        record = handoff_of(thread, afresh=True)
    if not record or not load_record(workspace.db, record.id):
        raise HoldoverError("This session's handoff was forgotten; see `holdover forget --undo`")
    return record


def share(workspace: Workspace, record: StoredHandoff) -> str:
    """Put a handoff into the repository, mark it as shared, and return the file's path."""
    path = path_for(record.fields, os.path.join(workspace.root, ".holdover", "handoffs"))
    write_file(path, as_yaml(record.fields), within=workspace.root)
    store(workspace.db, record.id, shared=1)
    return path


def write_ledger(workspace: Workspace, record: StoredHandoff, *, shared: bool) -> str:
    """Write a handoff as a ledger, in the home or the repository, and return the file's path."""
    base = os.path.join(workspace.root, ".holdover") if shared else workspace.project_folder
    path = path_for(record.fields, os.path.join(base, "ledgers"), is_ledger=True)
    write_file(path, as_ledger(record.fields), within=workspace.root if shared else base)
    return path


def _check(fields: dict[str, Any]) -> None:
    document = Document("handoff")
    if not validate(Handoff, fields, document):
        raise HoldoverError(f"{document.faults[0].cause}; {document.faults[0].cure}")
    if len(str(fields).encode()) > MAX_BYTES // 2:
        raise HoldoverError("The handoff would pass the limit of 1 MB for its file; shorten it")
