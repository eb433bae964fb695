"""The `package-manager` check: a project's own is the one that its manifest or lock file names.

Global installs, `npx`, queries and publishing pass.
"""

import os
from collections.abc import Iterator, Sequence

from holdover.constitution.pending_call import PendingCall
from holdover.store.files import load_state
from holdover.text.shell import resolve
from holdover.text.shell_options import Arguments, invocations, split_at_subcommand

_JAVASCRIPT: dict[str, tuple[str, ...]] = {
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
    "pnpm": ("pnpm-lock.yaml", "pnpm-workspace.yaml"),
    "yarn": ("yarn.lock",),
    "bun": ("bun.lock", "bun.lockb"),
}
_PYTHON: dict[str, tuple[str, ...]] = {
    "uv": ("uv.lock",),
    "poetry": ("poetry.lock",),
    "pipenv": ("Pipfile.lock",),
    "pdm": ("pdm.lock",),
    "pip": (),
}
MANAGERS = (*_JAVASCRIPT, *_PYTHON)
_FOLDER_OPTIONS = "--prefix -C --dir --cwd --directory --project"
_VALUED = f"{_FOLDER_OPTIONS} -w --workspace --filter -F --registry --loglevel --python"
# Subcommands for a registry or the tool itself, which leave the lock file alone.
_HARMLESS = (
    "view info show search help docs whoami login logout ping config get cache ls list why explain"
    " outdated root bin prefix org owner access token dist-tag pack x dlx tool self python global"
    " freeze check index download publish unpublish deprecate"
)


def foreign_managers(call: PendingCall) -> Iterator[str]:
    """Each use, in the project, of a package manager other than its own for that language."""
    for command in call.commands:
        for program, words in invocations(command):
            name = program.rstrip("0123456789.")
            if name not in MANAGERS or not _acts_on_project(name, words):
                continue
            elsewhere = Arguments(words, _FOLDER_OPTIONS).values(_FOLDER_OPTIONS)
            folder = os.path.normpath(resolve(command.folder, "".join(elsewhere[:1])))
            root = call.worktree_of(folder)
            own = root and _own(_JAVASCRIPT if name in _JAVASCRIPT else _PYTHON, folder, root)
            if own and name not in own:
                yield f"it runs {name}, and this project uses {' or '.join(own)}"


def _acts_on_project(name: str, words: Sequence[str]) -> bool:
    subcommand = split_at_subcommand(words, _VALUED)[1][0]
    arguments = Arguments(words, _VALUED)
    if arguments.has("-g --global --user --version --help --dry-run"):
        return False
    if not subcommand:
        return name == "yarn" and not arguments.has("-v -h")  # which alone installs
    return subcommand not in _HARMLESS.split() and "." not in subcommand  # `bun tool.ts`


def _own(family: dict[str, tuple[str, ...]], folder: str, root: str) -> list[str]:
    """What the nearest folder that has any sign of a package manager says."""
    folder = os.path.realpath(folder)
    while len(folder) >= len(root):
        manifest = os.path.join(folder, "package.json")
        data = load_state(manifest) if family is _JAVASCRIPT and os.path.isfile(manifest) else None
        declared = str(data.get("packageManager")) if isinstance(data, dict) else ""
        if (name := declared.partition("@")[0]) in family:
            return [name]
        locked = [
            name
            for name, files in family.items()
            if any(os.path.exists(os.path.join(folder, file)) for file in files)
        ]
        if locked or folder == root:
            return locked
        folder = os.path.dirname(folder)
    return []
