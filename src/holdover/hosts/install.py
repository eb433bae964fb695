"""Connecting Holdover to a host: the edits that it takes, and how they are made safely."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Protocol

from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import HOSTS
from holdover.store.errors import Finding, HoldoverError
from holdover.store.files import load_state, remove, save_state, write_atomically
from holdover.store.ids import stable_id

# The MCP tools that `install --allow-tools` lets the agent call unasked.
READ_ONLY_TOOLS = ("recall", "show", "load_constitution", "load_skill", "assemble_context")
HOOK_TIMEOUT = 10  # seconds; a backstop well above our own limits
SCRIPT_MARK = "Written by `holdover install`"


@dataclass(frozen=True)
class Edit:
    """A file's text before and after. None stands for a file that does not exist."""

    path: Path
    before: str | None
    after: str | None


class Installer(Protocol):
    """Works out one host's edits, and writes nothing. A file that it cannot read is an error."""

    needs_posix_shell: bool = False  # on Windows too

    def is_present(self) -> bool:
        """Whether the host is on this machine."""

    def install(self, launcher: Launcher, *, allow_tools: bool) -> list[Edit]:
        """Edits after which there is one copy of our entries, beside everyone else's."""

    def uninstall(self) -> list[Edit]:
        """Edits that take out our entries and no others."""

    def has_plugin(self) -> bool:
        """Whether Holdover is enabled as one of the host's plugins, which needs no entries."""
        return False

    def next_steps(self) -> list[str]:
        """What the user has to do after installing."""

    def examine(self) -> list[Finding]:
        """Faults particular to this host, such as hooks that are switched off."""
        return []

    def sample_prompt(self, session: str, folder: str, prompt: str) -> dict[str, Any]:
        """The payload that the host would send for a prompt."""


def load_installer(name: str) -> Installer | None:
    """A host's installer; None for a host whose transcripts are only read."""
    module = f"holdover.hosts.{HOSTS[name]}.install"
    return import_module(module).INSTALLER() if find_spec(module) else None


def read_settings(path: Path) -> str | None:
    """A settings file exactly as it is, with any BOM and line ends; None if there is none."""
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except UnicodeDecodeError:
        raise HoldoverError(f"{path} is not UTF-8; save it as UTF-8 and try again") from None


def write_own_file(path: Path, text: str, mark: str = SCRIPT_MARK) -> Edit:
    """The edit that writes a file which is all ours, and is known by a mark in it."""
    before = read_settings(path)
    if before and mark not in before:
        raise HoldoverError(f"{path} is not Holdover's; rename it and try again")
    return Edit(path, before, text)


def remove_own_file(path: Path, mark: str = SCRIPT_MARK) -> Edit:
    """The edit that removes such a file, unless it is someone else's."""
    before = read_settings(path)
    return Edit(path, before, None if mark in (before or "") else before)


def fill_script(template: Path, settings: dict[str, Any]) -> str:
    """A plugin's script, with its settings and the hooks' time limit written in."""
    values = json.dumps(settings | {"timeout": HOOK_TIMEOUT * 1000})
    return template.read_text(encoding="utf-8").replace("SETTINGS", values)


def changes(edits: list[Edit]) -> list[Edit]:
    """The edits that change something."""
    return [edit for edit in edits if edit.before != edit.after]


def apply_install(home: str, edit: Edit) -> str:
    """Make an edit, and return the path of the backup ('' for a new file)."""
    backup = ""
    if edit.before is not None:
        backup = _record_path(home, edit) + f"-{stable_id(edit.before)[:6]}-{edit.path.name}"
        write_atomically(backup, edit.before)
    known = load_state(_record_path(home, edit))
    original = known["backup"] if known and known["installed"] == _stamp(edit.before) else backup
    _write(edit, edit.after)
    save_state(_record_path(home, edit), {"backup": original, "installed": _stamp(edit.after)})
    return backup


def apply_uninstall(home: str, edit: Edit) -> None:
    """Make an edit. A file that nobody has touched since gets its old bytes back."""
    known = load_state(_record_path(home, edit))
    text = edit.after
    if known and known["installed"] == _stamp(edit.before):
        original = read_settings(Path(known["backup"])) if known["backup"] else None
        if not known["backup"] or (original is not None and "holdover" not in original):
            text = original
    _write(edit, text)
    if edit.path.parent.name == "holdover":
        with suppress(OSError):  # it goes with its last file
            edit.path.parent.rmdir()
    remove(_record_path(home, edit))


def _write(edit: Edit, text: str | None) -> None:
    if read_settings(edit.path) != edit.before:
        raise HoldoverError(f"{edit.path} changed while it was being edited; try again")
    if text is None:
        os.unlink(os.path.realpath(edit.path))
    else:
        write_atomically(str(edit.path), text)


def _stamp(text: str | None) -> str:
    return stable_id(text or "")


def _record_path(home: str, edit: Edit) -> str:
    return os.path.join(home, "settings-backups", stable_id(str(edit.path))[:6])
