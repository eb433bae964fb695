"""Keeping the index in step with the handoffs, ledgers, plans and notes on disk."""

from __future__ import annotations

import json
import os
import time

from holdover.continuity.artifacts.places import standard_files
from holdover.continuity.settings import STILL_OF_INTEREST

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable, Iterable

    from holdover.hosts.base import Host
    from holdover.moment import Moment
    from holdover.store.findings import Finding
    from holdover.store.workspace import Workspace

_SHARE_OF_A_HOOK = 0.35
_NO_HURRY = 3600.0
_SETTLED = 2.0  # seconds; a file as fresh as this may change again within its time's precision


def at_start(moment: Moment) -> None:
    """Read the changed files that a hook may speak of. The rest can wait for a search."""
    if not moment.signal.agent:
        seconds = moment.time_left() * _SHARE_OF_A_HOOK
        refresh(moment.workspace, seconds, [moment.host], urgent_only=True)


def at_restore(moment: Moment) -> None:
    """The ledger must be as the agent last left it."""
    at_start(moment)


def at_index(workspace: Workspace, progress: Callable[..., object]) -> dict[str, int]:
    """Read all that changed, every host's own MEMORY.md included."""
    from holdover.hosts.table import all_hosts

    return {"artifacts": refresh(workspace, _NO_HURRY, all_hosts())}


def at_doctor(workspace: Workspace) -> list[Finding]:
    """The files that could not be read in full."""
    from holdover.store.findings import Finding

    rows = workspace.db.execute("SELECT faults FROM artifacts WHERE faults != '[]' LIMIT 5")
    return [Finding("Artifacts", json.loads(row[0])[0]) for row in rows]


def refresh(
    workspace: Workspace,
    seconds: float = 10.0,
    hosts: Iterable[Host] = (),
    *,
    urgent_only: bool = False,
) -> int:
    """Index the files that are new or changed, drop those that are gone, and count the former."""
    deadline = time.monotonic() + seconds
    query = "SELECT name, file, signature, kind FROM artifacts"
    known = {row["name"]: row for row in workspace.db.execute(query)}
    files = standard_files(workspace)
    for path in _hosts_memory_files(workspace, hosts, known.values()):
        files.setdefault(path, None)
    changed = []
    for path, within in files.items():
        try:
            status = os.stat(path)
        except OSError:
            continue
        name = _name(workspace, path)
        signature = f"{path} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"
        if (row := known.pop(name, None)) is None or row["signature"] != signature:
            is_settled = time.time() - status.st_ctime > _SETTLED
            changed.append((status.st_mtime, path, name, within, signature * is_settled))
    if urgent_only:
        changed = [e for e in changed if _is_spoken_of(e[2]) or _may_be_resumed(e[2], e[0])]
    # What is missing here may still be in another worktree of the project.
    gone = [name for name, row in known.items() if not os.path.exists(row["file"])]
    if not changed and not gone:
        return 0
    from holdover.continuity.artifacts.updating import drop, update

    for name in gone:
        drop(workspace.db, name)
    # Hooks speak of ledgers and MEMORY.md, so those go first.
    changed.sort(key=lambda entry: (_is_spoken_of(entry[2]), entry[0]), reverse=True)
    return sum(update(workspace, *entry, deadline) for entry in changed)


def _hosts_memory_files(
    workspace: Workspace, hosts: Iterable[Host], known: Iterable[sqlite3.Row]
) -> list[str]:
    """One host's MEMORY.md, once seen, serves the others too."""
    paths = [path for host in hosts for path in host.loaded_files(workspace.root)]
    paths += [row["name"] for row in known if os.path.isabs(row["name"])]
    return [path for path in paths if os.path.basename(path) == "MEMORY.md"]


def _name(workspace: Workspace, path: str) -> str:
    inside = path.removeprefix(os.path.join(workspace.root, ""))
    is_ours = path.startswith(os.path.join(workspace.home, ""))
    return path if inside == path or is_ours else inside.replace(os.sep, "/")


def _is_spoken_of(name: str) -> bool:
    is_named = os.path.basename(name).lower().startswith(("continuity", "memory"))
    return is_named or os.path.basename(os.path.dirname(name)) == "ledgers"


def _may_be_resumed(name: str, modified: float) -> bool:
    """A clone makes every file new, so a date in the name counts too."""
    since = time.time() - STILL_OF_INTEREST
    day = os.path.basename(name)[:10]
    is_old = day[:4].isdecimal() and day < time.strftime("%Y-%m-%d", time.gmtime(since))
    return "handoff" in name.lower() and modified > since and not is_old
