"""Constitutions in `index`, `status`, `doctor` and `show`."""

import os
from collections.abc import Callable

from holdover.constitution.load import consequence, in_force
from holdover.constitution.model import Entry
from holdover.store.errors import Finding
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Compile the constitutions, with no limit on time."""
    return {"constitutions": len(in_force(workspace))}


def status(workspace: Workspace) -> dict[str, object]:
    """How many laws are in force, and how many of them can stop a call."""
    laws = [entry for source in in_force(workspace) for entry in source.entries if entry.law]
    return {
        "laws": len(laws),
        "hard_laws": sum(law.is_hard for law in laws),
        "enforced_laws": sum(law.is_enforced for law in laws),
    }


def enforcement(entries: list[Entry]) -> str:
    """How many laws are enforced, and how many are only told."""
    effects = [entry.effect for entry in entries if entry.law]
    noted, told = effects.count("note"), effects.count("")
    notes = f", {noted} checked with a note" if noted else ""
    return f"{len(effects) - noted - told} enforced{notes}, {told} only told to the agent"


def doctor(workspace: Workspace) -> list[Finding]:
    """Whether each constitution is in force as it is written."""
    findings = []
    for source in in_force(workspace):
        compiled = source.compiled
        if error := next((fault for fault in compiled.faults if fault.is_error), None):
            detail = f"{error.file}:{error.line}: {error.cause}. {consequence(compiled)}"
            findings.append(Finding("Constitution", detail, error.cure))
        else:
            laws = sum(bool(entry.law) for entry in source.entries)
            detail = f"{compiled.path}: {counted(laws, 'law')}, {enforcement(source.entries)}"
            findings.append(Finding("Constitution", detail))
    return findings


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The laws with exactly this id."""
    return [
        {
            "id": law.id,
            "kind": "hard law" if law.is_hard else "soft law",
            "by": f"{source.owner} constitution",
            "at": os.path.getmtime(source.compiled.path),
            "text": law.texts[-1],
        }
        for source in in_force(workspace)
        for law in source.entries
        if law.law and law.id == prefix
    ]
