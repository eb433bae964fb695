"""Indexing changed handoff, ledger, plan and note files: the `artifacts` table."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable

from holdover.formats.errors import FormatError
from holdover.formats.files import read_text
from holdover.handoffs.discovery import standard_files
from holdover.handoffs.file_documents import FileToIndex, index_file
from holdover.handoffs.model import OFFERED_FOR, detach_file
from holdover.hosts.base import Host
from holdover.hosts.registry import all_hosts
from holdover.journal.redaction import redact
from holdover.search.index import remove
from holdover.store.database import Transaction
from holdover.store.errors import Finding
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace

_UNLIMITED = 3600.0
_SETTLED = 2.0  # seconds; a file as fresh as this may change again within its time's precision
_TOO_SLOW = "too slow"  # in place of a digest: left for a caller with more time
_PLENTY = 2.0  # seconds


def index(workspace: Workspace, progress: Callable[..., object]) -> dict[str, int]:
    """Read all that changed, every host's own MEMORY.md included."""
    return {"artifacts": refresh_files(workspace, _UNLIMITED, all_hosts())}


def doctor(workspace: Workspace) -> list[Finding]:
    """The files that could not be read in full."""
    rows = workspace.db.execute("SELECT faults FROM artifacts WHERE faults != '[]' LIMIT 5")
    return [Finding("Artifacts", json.loads(row[0])[0]) for row in rows]


def refresh_files(
    workspace: Workspace,
    seconds: float = 10.0,
    hosts: Iterable[Host] = (),
    *,
    urgent_only: bool = False,
) -> int:
    """Index the files that are new or changed, _drop those that are gone, and count the former."""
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
        changed = [e for e in changed if _is_injected(e[2]) or _may_be_resumed(e[2], e[0])]
    # What is missing here may still be in another worktree of the project.
    gone = [name for name, row in known.items() if not os.path.exists(row["file"])]
    for name in gone:
        _drop(workspace.db, name)
    # Hooks inject ledgers and MEMORY.md, so those go first.
    changed.sort(key=lambda entry: (_is_injected(entry[2]), entry[0]), reverse=True)
    return sum(_update(workspace, *entry, deadline) for entry in changed)


def _update(
    workspace: Workspace, modified: float, path: str, name: str, within: str | None,
    signature: str, deadline: float,
) -> bool:  # fmt: skip
    """Index a file if its text is new and there is time. False if it was not."""
    db, seconds = workspace.db, deadline - time.monotonic()
    query = "SELECT digest FROM artifacts WHERE name = ?"
    (known,) = db.execute(query, (name,)).fetchone() or ("",)
    if seconds <= 0 or (known == _TOO_SLOW and seconds < _PLENTY):
        return False
    row = {"name": name, "file": path, "signature": signature, "modified": modified}
    try:
        text = read_text(path, within)
        digest = stable_id(text)
        if digest != known:
            _index(workspace, row | {"digest": digest}, text, seconds)
            return True
        db.execute(
            "UPDATE artifacts SET file = :file, signature = :signature, modified = :modified"
            " WHERE name = :name",
            row,
        )
    except FormatError as error:
        _replace(db, row | {"faults": json.dumps([str(error)])}, [])
    except TimeoutError:
        if seconds > _PLENTY / 10:  # otherwise it merely came last
            _replace(db, row | {"signature": "", "digest": _TOO_SLOW}, [])
    return False


def _drop(db: sqlite3.Connection, name: str, keep: list[str] | None = None) -> None:
    """Forget a file and its documents, but for those to keep. A copy of it is read again."""
    with Transaction(db):
        row = db.execute("SELECT documents FROM artifacts WHERE name = ?", (name,)).fetchone()
        db.execute("DELETE FROM artifacts WHERE name = ?", (name,))
        for one in set(json.loads(row[0]) if row else ()).difference(keep or ()):
            twins = "UPDATE artifacts SET signature = '', digest = '' WHERE instr(documents, ?)"
            db.execute(twins, (one,))
            if not detach_file(db, one):
                remove(db, [one])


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


def _is_injected(name: str) -> bool:
    is_named = os.path.basename(name).lower().startswith(("continuity", "memory"))
    return is_named or os.path.basename(os.path.dirname(name)) == "ledgers"


def _may_be_resumed(name: str, modified: float) -> bool:
    """A clone makes every file new, so a date in the name counts too."""
    since = time.time() - OFFERED_FOR
    day = os.path.basename(name)[:10]
    is_old = day[:4].isdecimal() and day < time.strftime("%Y-%m-%d", time.gmtime(since))
    return "handoff" in name.lower() and modified > since and not is_old


def _index(workspace: Workspace, row: dict[str, object], text: str, seconds: float) -> None:
    source = FileToIndex(str(row["file"]), str(row["name"]), text, float(str(row["modified"])))
    made = index_file(workspace, source, seconds)
    faults = json.dumps([redact(str(fault)) for fault in made.faults])
    row |= {"kind": made.kind, "gist": json.dumps(made.gist, ensure_ascii=False), "faults": faults}
    _replace(workspace.db, row, made.documents)


def _replace(db: sqlite3.Connection, row: dict[str, object], documents: list[str]) -> None:
    blank = {"digest": "", "kind": "", "gist": "{}", "faults": "[]"}
    with Transaction(db):
        _drop(db, str(row["name"]), keep=documents)
        db.execute(
            "INSERT INTO artifacts VALUES"
            " (:name, :file, :signature, :digest, :kind, :modified, :documents, :gist, :faults)",
            blank | row | {"documents": json.dumps(documents)},
        )
