"""`import`: telling what a path holds, and taking it in."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from pathlib import Path

from holdover.exchange.archive.reading import import_archive, is_archive
from holdover.exchange.batch import Batch
from holdover.exchange.finds import Find
from holdover.exchange.intake import Intake
from holdover.exchange.report import Report
from holdover.exchange.sources import claude_mem, duro, graph, notes, ring
from holdover.exchange.sources.tables import table_names
from holdover.hosts.lines import first_records
from holdover.hosts.shell import in_agent_shell
from holdover.hosts.table import all_hosts
from holdover.journal import pauses
from holdover.journal.settings import is_excluded
from holdover.memory import model
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

ARCHIVE = "holdover"
_KNOWN = (
    "a Holdover export, claude-mem's database, the MCP memory server's file, Claude Code's memory"
    " folder, OpenClaw's notes, Duro's folder or Ring's"
)
_USUAL_PLACES = ("~/.claude-mem/claude-mem.db", "~/.openclaw/workspace", "~/.agent", "~/.ring")


def import_path(
    workspace: Workspace, path: Path, *, scope: str = model.PROJECT_SCOPE, project_name: str = "",
    dry_run: bool = False,
) -> Report:  # fmt: skip
    """Import a file or a folder, all of it or nothing."""
    if is_excluded(workspace.config, workspace.root):
        raise HoldoverError(f"{workspace.root} is excluded; take it out of journal.exclude")
    path = path.expanduser().absolute()
    if not path.exists():
        raise HoldoverError(f"{path} does not exist; name {_KNOWN}")
    if not (source := detect(path)):
        raise HoldoverError(f"{path} {_fault_of(path)}")
    if source == ARCHIVE and in_agent_shell() and not dry_run:
        cause = "An export says which words are the user's, so only they can import one"
        raise HoldoverError(f"{cause}; they can run this in a terminal")
    spans = []
    with Batch(workspace, Report(source), dry_run=dry_run) as batch:
        if source == ARCHIVE:
            spans = import_archive(batch, str(path))
        else:
            intake = Intake(batch, scope)
            for find in _finds(source, path, Path(workspace.root), project_name):
                intake.take(find)
    for pause_scope, span in () if dry_run else spans:
        pauses.add_span(workspace.home, pause_scope, span)
    return batch.report


def detect(path: Path) -> str:
    """The name of the source that a file or folder is, or ''."""
    if path.is_dir():
        return _detect_folder(path)
    if not path.is_file():
        return ""
    if tables := table_names(path):
        return next((source.NAME for source in (claude_mem, ring) if tables & source.TABLES), "")
    if path.suffix.lower() in notes.ENDINGS:
        return notes.source_of(path)
    records = list(first_records(str(path), 50))
    if records and is_archive(records[0]):
        return ARCHIVE
    if any(map(graph.is_record, records)):
        return graph.NAME
    return duro.NAME if duro.is_file(path) else ""


def usual_sources(workspace: Workspace) -> dict[str, str]:
    """The paths at which other tools keep their stores by default, each with its source's name."""
    places = [Path(place).expanduser() for place in _USUAL_PLACES] + [Path(workspace.root, ".ring")]
    loaded = (Path(file) for host in all_hosts() for file in host.loaded_files(workspace.root))
    places += [file.parent for file in loaded if file.name == "MEMORY.md"]
    return {os.fspath(place): source for place in places if (source := detect(place))}


def _fault_of(path: Path) -> str:
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(2)
        if start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # as PowerShell's `>` writes
            return "is UTF-16; save it as UTF-8"
        if start in (b"\x1f\x8b", b"PK"):
            return "is compressed; unpack it first"
        if not start:
            return f"is empty; name {_KNOWN}"
    elif not path.is_dir():
        return "is a pipe or a device; save its content as a file first"
    return f"holds nothing that can be imported; name {_KNOWN}"


def _detect_folder(folder: Path) -> str:
    if (folder / claude_mem.FILE).is_file():
        return claude_mem.NAME
    if duro.files_in(folder):
        return duro.NAME
    if ring.folder_in(folder):
        return ring.NAME
    return notes.source_of(folder) if notes.files_in(folder) else ""


def _finds(source: str, path: Path, root: Path, project_name: str) -> Iterator[Find]:
    if source == claude_mem.NAME:
        return claude_mem.read(path, project_name or root.name)
    if source == ring.NAME:
        return ring.read(path, root)
    return {graph.NAME: graph.read, duro.NAME: duro.read}.get(source, notes.read)(path)
