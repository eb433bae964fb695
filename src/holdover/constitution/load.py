"""Loading the constitutions in force, and reporting their faults once. No database is opened."""

import os
from collections.abc import Callable
from typing import Any

from holdover.constitution.model import ConstitutionFile, merge
from holdover.formats.cache import (
    Compiled,
    copy_name,
    last_compiled,
    load_compiled,
    read_copy,
    write_copy,
)
from holdover.formats.errors import Fault
from holdover.formats.time_limit import UNLIMITED, TimeLimit
from holdover.packing.items import clip
from holdover.store.errors import HoldoverError
from holdover.store.files import names_in
from holdover.store.workspace import Workspace

_ENDINGS = (".yaml", ".yml")
_HOOK_SECONDS = 0.4
_KIND, _EARLIER_KIND = "constitution3", "constitution2"
_REMEMBERED = 50


def repository_path(workspace: Workspace) -> str:
    """Where the team's constitution is, or would be."""
    paths = [os.path.join(workspace.root, ".holdover", "constitution" + end) for end in _ENDINGS]
    return next(filter(os.path.lexists, paths), paths[0])


def private_path(workspace: Workspace) -> str:
    """Where the user's own constitution for this project is, or would be."""
    stem = os.path.join(workspace.home, "constitutions", workspace.project_id)
    return next(filter(os.path.lexists, (stem + end for end in _ENDINGS)), stem + _ENDINGS[0])


def in_force(
    workspace: Workspace, on_change: Callable[[], None] = lambda: None
) -> list[ConstitutionFile]:
    """This project's constitutions, merged: the user's, then the repository's.

    `on_change` is called before a changed file is compiled.
    """
    return _merged(workspace, [_load(workspace, path, on_change) for path in own_paths(workspace)])


def last_in_force(workspace: Workspace) -> list[ConstitutionFile]:
    """The same as they were when last compiled, for when compiling has just failed."""
    home = workspace.home
    copies = [
        last_compiled(home, _KIND, path) or last_compiled(home, _EARLIER_KIND, path)
        for path in own_paths(workspace)
    ]
    return _merged(workspace, copies)


def deleted(workspace: Workspace) -> list[Compiled]:
    """The last copies of the repository's and the user's own file, where those are gone."""
    paths = (repository_path(workspace), private_path(workspace))
    gone = [last_compiled(workspace.home, _KIND, p) for p in paths if not os.path.exists(p)]
    return [copy for copy in gone if copy and copy.data]


def by_id(workspace: Workspace, project_id: str | None) -> list[ConstitutionFile]:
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


def own_paths(workspace: Workspace) -> list[str]:
    """The files of this project's constitutions, the most trusted first."""
    files = _user_files(workspace)
    paths = [path for name in _own_names(workspace) for path in files.get(name, ())]
    return list(filter(os.path.exists, [*paths, repository_path(workspace)]))


def consequence(compiled: Compiled) -> str:
    """What a constitution's errors mean for its laws."""
    if compiled.is_outdated:
        return "Its last good version stays in force."
    return "Only its valid parts are in force." if compiled.data else "It is not in force."


def fault_notice(home: str, session: str, compiled: Compiled) -> str:
    """An error is told once a session, and a warning once for each version of the file."""
    errors = [fault for fault in compiled.faults if fault.is_error]
    if not is_news(home, compiled, session if errors else "warnings"):
        return ""
    fault = (errors or compiled.faults)[0]
    effect = f" {consequence(compiled)}" if errors else ""
    return f"Holdover: {clip(str(fault), 400)}.{effect} `holdover check` lists every fault."


def is_news(home: str, compiled: Compiled, topic: str) -> bool:
    """True the first time that a topic comes up for this version of a file."""
    name, mark = copy_name("told", compiled.path), f"{compiled.digest} {topic}"
    told = (read_copy(home, name) or {}).get("told", [])
    if mark not in told:
        write_copy(home, name, {"told": [*told[-_REMEMBERED:], mark]})
    return mark not in told


def _own_names(workspace: Workspace) -> list[str]:
    return list(dict.fromkeys(map(_key, (workspace.project_id, os.path.basename(workspace.root)))))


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
    is_patient = workspace.deadline is None

    def compiler(text: str, path: str) -> tuple[dict[str, Any] | None, list[Fault]]:
        on_change()
        from holdover.constitution.compile import compile_constitution

        allowance = UNLIMITED if is_patient else TimeLimit(_HOOK_SECONDS)
        return compile_constitution(text, path, allowance)

    root = workspace.root if path == repository_path(workspace) else None
    return load_compiled(
        workspace.home, _KIND, path, compiler,
        within=root, is_patient=is_patient, earlier_kind=_EARLIER_KIND,
    )  # fmt: skip


def _merged(workspace: Workspace, copies: list[Compiled | None]) -> list[ConstitutionFile]:
    shared = repository_path(workspace)
    return merge(
        [ConstitutionFile(copy, is_repository=copy.path == shared) for copy in copies if copy]
    )
