"""Erase for good: a purge, with what must come before and after it."""

from collections.abc import Mapping
from typing import Any

from holdover.handoffs import file_index
from holdover.ingest import backfill, commits
from holdover.journal.pauses import is_switched_off
from holdover.maintenance.purge import Erased, purge, purge_text
from holdover.maintenance.purge_copies import rewrite
from holdover.maintenance.relink import projects_holding
from holdover.memory.edit import earlier_versions
from holdover.memory.table import select
from holdover.promotion.purge import withdraw_purged
from holdover.recall.search import read_open_transcripts
from holdover.store.ids import short
from holdover.store.workspace import Workspace


def erase(workspace: Workspace, entry: Mapping[str, Any] | None) -> tuple[Erased, list[str]]:
    """Erase what `show` found, or else the project. The lines tell what else went, or stays."""
    read_open_transcripts(workspace)
    memories = select(workspace, "id = ?", entry["id"]) if entry else []
    earlier = [one.id for memory in memories for one in earlier_versions(workspace, memory)]
    erased, lines = purge(workspace, entry), withdraw_purged(workspace, rewrite)
    lines += [
        f"An earlier version stays; `holdover forget --purge {short(name)}` erases it."
        for name in earlier
        if select(workspace, "id = ? AND state != 'purged'", name)
    ]
    lines += [
        f"This folder's earlier sessions stay in {other.project_id}; to erase them, run"
        f" `holdover project link {other.project_id}` and purge that project too."
        for other in ([] if entry else projects_holding(workspace, [workspace.root]))
    ]
    return erased, lines


def erase_text(workspace: Workspace, text: str) -> tuple[Erased, list[str]]:
    """Erase whatever holds a string, in every project."""
    # A transcript, commit or file that is read only later would bring it back.
    for source in (backfill,) if is_switched_off(workspace) else (backfill, commits, file_index):
        source.index(workspace, lambda _: None)
    for other in workspace.other_projects():
        with other:
            backfill.index(other, lambda _: None)
    return purge_text(workspace, text), withdraw_purged(workspace, rewrite, text)
