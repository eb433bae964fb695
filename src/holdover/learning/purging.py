"""Following a purge into what was promoted from the purged words."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from holdover.cartridges.skills.index import discard_index
from holdover.learning import promotion, records
from holdover.learning.candidates import SKILL
from holdover.learning.changes import entry_id
from holdover.memory.model import USER
from holdover.store.ids import short
from holdover.store.workspace import Workspace

# A promoted skill is named after its words.
_NAMING_SKILLS = {
    "trials": "subject",
    "utilities": "subject",
    "injected": "item",
    "skill_events": "skill",
    "skill_standing": "skill",
}


def withdraw_purged(workspace: Workspace) -> list[dict[str, Any]]:
    """Undo the private promotions that rest on something purged; the repository is left alone.

    Returns all such decisions, the shared ones too. If there are any, vacuum the database again.
    """
    affected = [d for d in records.decisions(workspace) if _rests_on_purged(workspace, d)]
    for decision in affected:
        is_in_force = decision["state"] == records.PROMOTED
        if is_in_force and not decision["shared"]:
            promotion.undo(workspace, decision["id"], USER)
        if not (is_in_force and decision["shared"]):
            _drop_copies(workspace, decision)
    return affected


def _rests_on_purged(workspace: Workspace, decision: dict[str, Any]) -> bool:
    return decision["state"] != records.REJECTED and any(
        db.execute(f"SELECT 1 FROM {table} WHERE id = ? AND state = 'purged'", (source,)).fetchone()
        for source in decision["sources"]
        for db in workspace.databases()
        for table in ("events", "memories")
    )


def _drop_copies(workspace: Workspace, decision: dict[str, Any]) -> None:
    if decision["kind"] == SKILL:
        discard_index(workspace.home)
        for table, column in _NAMING_SKILLS.items():
            named = f"DELETE FROM {table} WHERE instr({column}, ?)"
            workspace.db.execute(named, (f"-{short(decision['id'])}",))
        return
    for copy in Path(workspace.home).glob("compiled/*.json"):
        if entry_id(decision["id"]).encode() in copy.read_bytes():
            copy.unlink()
