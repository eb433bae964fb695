"""Erase for good: a purge, with what must come before and after it."""

from collections.abc import Mapping
from typing import Any

from holdover.maintenance.purge import Erased, purge
from holdover.maintenance.purge_copies import rewrite
from holdover.promotion.purge import withdraw_purged
from holdover.recall.search import read_open_transcripts
from holdover.store.workspace import Workspace


def erase(workspace: Workspace, entry: Mapping[str, Any] | None) -> tuple[Erased, list[str]]:
    """Erase what `show` found, or else the project. The lines tell of withdrawn promotions."""
    read_open_transcripts(workspace)
    return purge(workspace, entry), withdraw_purged(workspace, rewrite)
