"""Finding the constitutions that are in force. No database is opened."""

from __future__ import annotations

import os

from holdover.store.errors import HoldoverError
from holdover.store.files import names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from holdover.cartridges.compiled import Compiled
    from holdover.cartridges.constitution.entries import Source
    from holdover.formats.faults import Fault
    from holdover.store.workspace import Workspace

_ENDINGS = (".yaml", ".yml")
_HOOK_SECONDS = 0.4
_KIND = "constitution2"


def repository_path(workspace: Workspace) -> str:
    """Where the team's constitution is, or would be."""
    paths = [os.path.join(workspace.root, ".holdover", "constitution" + end) for end in _ENDINGS]
    return next(filter(os.path.lexists, paths), paths[0])


def private_path(workspace: Workspace) -> str:
    """Where the user's own constitution for this project is, or would be."""
    stem = os.path.join(workspace.home, "constitutions", workspace.project_id)
    return next(filter(os.path.lexists, (stem + end for end in _ENDINGS)), stem + _ENDINGS[0])


def in_force(workspace: Workspace, on_change: Callable[[], None] = lambda: None) -> list[Source]:
    """This project's constitutions, merged: the user's, then the repository's.

    `on_change` is called before a changed file is compiled.
    """
    return _merged(workspace, [_load(workspace, path, on_change) for path in own_paths(workspace)])


def last_in_force(workspace: Workspace) -> list[Source]:
    """The same as they were when last compiled, for when compiling has just failed."""
    from holdover.cartridges.compiled import last_compiled

    copies = [last_compiled(workspace.home, _KIND, path) for path in own_paths(workspace)]
    return _merged(workspace, copies)


def by_id(workspace: Workspace, project_id: str | None) -> list[Source]:
    """The constitutions of a project; this one's without an id.

    The id is only compared with the names of files and never joined to a path.
    """
    if not project_id or _key(project_id) in _own_names(workspace):
        return in_force(workspace)
    files = _user_files(workspace)
    paths = files.get(_key(project_id), [])
    if _key(project_id) in (_key(source.project_id) for source in in_force(workspace)):
        paths = list(dict.fromkeys(paths + own_paths(workspace)))
    if not paths:
        known = ", ".join(sorted({workspace.project_id, *files})[:20])
        raise HoldoverError(f"No constitution has the id {project_id!r}; use one of: {known}")
    return _merged(workspace, [_load(workspace, path, lambda: None) for path in paths])


def _own_names(workspace: Workspace) -> list[str]:
    return list(dict.fromkeys(map(_key, (workspace.project_id, os.path.basename(workspace.root)))))


def own_paths(workspace: Workspace) -> list[str]:
    """The files of this project's constitutions, the most trusted first."""
    files = _user_files(workspace)
    paths = [path for name in _own_names(workspace) for path in files.get(name, ())]
    return list(filter(os.path.exists, [*paths, repository_path(workspace)]))


def _user_files(workspace: Workspace) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for parent in (workspace.home, os.path.join(os.path.expanduser("~"), ".agent")):
        folder = os.path.join(parent, "constitutions")
        for name in names_in(folder):
            stem, ending = os.path.splitext(name)
            if ending.lower() in _ENDINGS:
                files.setdefault(_key(stem), []).append(os.path.join(folder, name))
    return files


def _key(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def _load(workspace: Workspace, path: str, on_change: Callable[[], None]) -> Compiled | None:
    from holdover.cartridges.compiled import load_compiled

    is_patient = workspace.deadline is None

    def compiler(text: str, path: str) -> tuple[dict[str, Any] | None, list[Fault]]:
        on_change()
        from holdover.cartridges.constitution.compiling import compile_constitution
        from holdover.formats.allowance import UNLIMITED, Allowance

        allowance = UNLIMITED if is_patient else Allowance(_HOOK_SECONDS)
        return compile_constitution(text, path, allowance)

    root = workspace.root if path == repository_path(workspace) else None
    return load_compiled(workspace.home, _KIND, path, compiler, within=root, is_patient=is_patient)


def _merged(workspace: Workspace, copies: list[Compiled | None]) -> list[Source]:
    if not copies:
        return []
    from holdover.cartridges.constitution.entries import Source, merge

    shared = repository_path(workspace)
    return merge([Source(copy, is_repository=copy.path == shared) for copy in copies if copy])
