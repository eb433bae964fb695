"""A purge with all that must come before and after it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from holdover.exchange.sync.links import has_unsent_purge
from holdover.ingest.freshness import read_open_transcripts
from holdover.learning.purging import withdraw_purged
from holdover.store.workspace import Workspace
from holdover.upkeep.purge import Erased, purge
from holdover.upkeep.residue import rewrite


def erase(workspace: Workspace, entry: Mapping[str, Any] | None) -> tuple[Erased, list[str]]:
    """Erase what `show` found, or else the project, and say what was done and what is left."""
    read_open_transcripts(workspace)
    erased = purge(workspace, entry)
    lines = [f"Erased. Memories: {erased.memories}. Journal entries: {erased.events}."]
    lines += withdraw_purged(workspace, rewrite)
    if any(map(has_unsent_purge, workspace.databases())):
        lines.append("The sync server still holds the text, until you run `holdover sync`.")
    if erased.transcripts:
        lines.append("Your agent's own transcripts still hold the text:")
        lines += [f"  {path}" for path in erased.transcripts]
    return erased, lines
