"""Following a purge into what was promoted from the purged words."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from holdover.feedback.trials import delete_trials_named
from holdover.feedback.utility import delete_utilities_named
from holdover.journal.injections import delete_items, purge_injections_naming
from holdover.memory.model import USER
from holdover.promotion import promote
from holdover.promotion.candidates import SKILL, entry_id
from holdover.promotion.table import PROMOTED, Decision, load_decisions, set_wording
from holdover.skills.history import delete_notes
from holdover.skills.index import discard_index
from holdover.store.ids import short
from holdover.store.workspace import Workspace


def withdraw_purged(
    workspace: Workspace, rewrite: Callable[[sqlite3.Connection], object], text: str = ""
) -> list[str]:
    """Undo the private promotions that rest on something purged, and say what became of each.

    A memory for all projects may have been promoted in any. `rewrite` clears a database's residue.
    With `text`, those go too whose own wording holds it.
    """
    lines = _withdraw(workspace, rewrite, text, is_here=True)
    for other in workspace.usable_projects():
        with other:
            lines += _withdraw(other, rewrite, text, is_here=False)
    return lines


def _withdraw(
    workspace: Workspace,
    rewrite: Callable[[sqlite3.Connection], object],
    text: str,
    *,
    is_here: bool,
) -> list[str]:
    affected = [
        d for d in load_decisions(workspace) if _rests_on_purged(workspace, d) or _holds(d, text)
    ]
    lines = []
    for decision in affected:
        about = f"A {decision.kind} that was promoted from it"
        is_in_force = decision.state == PROMOTED
        if is_in_force and decision.shared:
            place = decision.path if is_here else f"the repository of {workspace.project_id}"
            lines.append(f"{about} is shared, and stays in {place}.")
            continue
        if is_in_force:
            promote.undo(workspace, decision.id, USER)
            lines.append(f"{about} was removed from {decision.path}.")
        _drop_copies(workspace, decision)
    for decision in affected:
        set_wording(workspace.db, decision.id, "", hard=decision.hard)
    if affected:
        rewrite(workspace.db)
    return lines


def _holds(decision: Decision, text: str) -> bool:
    return bool(text) and " ".join(text.casefold().split()) in decision.wording.casefold()


def _rests_on_purged(workspace: Workspace, decision: Decision) -> bool:
    return any(
        db.execute(f"SELECT 1 FROM {table} WHERE id = ? AND state = 'purged'", (source,)).fetchone()
        for source in decision.sources
        for db in workspace.databases()
        for table in ("events", "memories")
    )


def _drop_copies(workspace: Workspace, decision: Decision) -> None:
    name = f"-{short(decision.id)}" if decision.kind == SKILL else entry_id(decision.id)
    purge_injections_naming(workspace.db, name)
    if decision.kind == SKILL:
        discard_index(workspace.home)
        ending = f"-{short(decision.id)}"  # the rest of its name is taken from its words
        for delete in (delete_trials_named, delete_utilities_named, delete_items, delete_notes):
            delete(workspace.db, ending)
        return
    for copy in Path(workspace.home).glob("compiled/*.json"):
        if entry_id(decision.id).encode() in copy.read_bytes():
            copy.unlink()
