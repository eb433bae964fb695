"""Writing a repository's first constitution."""

from __future__ import annotations

from pathlib import Path

from holdover.cartridges.constitution.drafts import draft, read_instructions, starter
from holdover.cartridges.constitution.sources import repository_path
from holdover.formats.faults import Fault
from holdover.formats.files import is_inside, read_named
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace


def create(workspace: Workspace, originals: list[Path]) -> tuple[Path, list[Fault]]:
    """Write a starter, or a draft from instruction files. An existing file is never replaced."""
    path, name = Path(repository_path(workspace)), Path(workspace.root).name
    if path.exists() or path.is_symlink():
        raise HoldoverError(f"{path} exists already; edit it, or move it away first")
    if not is_inside(path, workspace.root):
        raise HoldoverError(f"{path.parent} links out of the repository; make it a real folder")
    files = [file for original in originals for file in _files(original)]
    read = [read_instructions(read_named(file, workspace.root), str(file)) for file in files]
    faults = [fault for instructions in read for fault in instructions.faults]
    if originals and not any(instructions.statements for instructions in read):
        reason = faults[0] if faults else f"{originals[0]} has no Markdown files; name a file"
        raise HoldoverError(f"There are no rules to convert: {reason}")
    text = draft(name, read, workspace.root) if originals else starter(name)
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)
    return path, faults


def _files(original: Path) -> list[Path]:
    if not original.is_dir():
        return [original]
    return sorted(file for file in original.rglob("*") if file.suffix.lower() in (".md", ".mdc"))
