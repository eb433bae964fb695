"""Applying today's rules of redaction to what earlier ones let through."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from holdover.journal import table
from holdover.journal.events import CALL, Event
from holdover.journal.redaction import RULES, redact, redact_all
from holdover.journal.tool_calls import withhold_secret_file
from holdover.maintenance.purge_copies import clear_backups, rewrite
from holdover.search.index import read_state, redact_documents, write_state
from holdover.store import logs
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.files import write_atomically
from holdover.store.workspace import Workspace

_STATE, _UNDER_WAY = "redaction", -1
_BATCH = 200  # rows a transaction, so that hooks are not kept waiting
# Each table's key, its columns of plain text, and those of JSON.
_TEXTS = {
    "memories": ("id", "content context", "tags verification"),
    "memory_versions": ("seq", "", "snapshot"),
    "memory_occurrences": ("memory session event by_user", "wording", ""),
    "handoffs": ("id", "", "saved derived"),
    "sync_handoffs": ("id", "", "words"),
    "command_failures": ("event", "command error cure", ""),
    "promotions": ("id", "wording", ""),
    "artifacts": ("name", "", "gist"),
}


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Go over each database once for each new set of rules."""
    count = 0
    for db in workspace.databases():
        if (state := read_state(db, _STATE, 0)) >= RULES:
            continue
        progress("Looking for secrets in what is stored")
        write_state(db, _STATE, _UNDER_WAY)
        found = _events(db) + sum(_rows(db, name) for name in _TEXTS) + redact_documents(db, redact)
        _files(workspace)
        if found or state == _UNDER_WAY:  # a run that was broken off leaves the old bytes
            clear_backups(workspace)
            with suppress(HoldoverError):  # the bytes go when the other reader has finished
                rewrite(db)
        write_state(db, _STATE, RULES)
        count += found
    return {"redactions": count} if count else {}


def _events(db: sqlite3.Connection) -> int:
    count = done = 0
    while events := table.load_events(db, "seq > ? ORDER BY seq LIMIT ?", done, _BATCH):
        done = events[-1].seq
        if changed := [event.seq for event in events if _redact(event)]:
            with Transaction(db):
                for seq in changed:  # read again, since a purge may have come between
                    for event in filter(_redact, table.load_events(db, "seq = ?", seq)):
                        data = json.dumps(event.data)
                        table.update(db, seq, text=event.text, data=data, output=event.output)
            count += len(changed)
    return count


def _redact(event: Event) -> bool:
    before = (event.text, dict(event.data), event.output)
    if event.kind == CALL:
        withhold_secret_file(event)
    event.text, event.data = redact(event.text), redact_all(event.data)
    event.output = redact(event.output)
    return before != (event.text, event.data, event.output)


def _rows(db: sqlite3.Connection, name: str) -> int:
    key, plain, structured = (columns.split() for columns in _TEXTS[name])
    count = 0
    for column in plain + structured:
        for *names, old in db.execute(f"SELECT {', '.join(key)}, {column} FROM {name}").fetchall():
            if (new := redact(old) if column in plain else _redact_json(old)) != old:
                same = " AND ".join(f"{one} = ?" for one in (*key, column))
                db.execute(f"UPDATE {name} SET {column} = ? WHERE {same}", (new, *names, old))
                count += 1
    return count


def _redact_json(text: str) -> str:
    value = json.loads(text)
    return text if (new := redact_all(value)) == value else json.dumps(new, ensure_ascii=False)


def _files(workspace: Workspace) -> None:
    ledgers = Path(workspace.project_folder).glob("ledgers/*.md")
    for file in (*Path(workspace.home).glob(f"logs/{logs.EVENTS}*"), *ledgers):
        old = file.read_text(encoding="utf-8", errors="replace")
        if (new := "".join(map(redact, old.splitlines(keepends=True)))) != old:
            write_atomically(str(file), new)
