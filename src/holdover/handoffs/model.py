"""The `handoffs` table: each row is derived from the journal, and overlaid with what was saved."""

import json
import sqlite3
import time
from typing import Any

from holdover.journal.events import parse_time
from holdover.journal.redaction import redact_all
from holdover.search import index
from holdover.search.documents import Document
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import prefix_range, short
from holdover.text.dates import iso_time

Fields = dict[str, Any]


_VISIBLE = "(derived != '{}' OR saved != '{}') AND id NOT IN (SELECT id FROM withheld)"
_STILL_TRUE = ("topic", "tags", "key_decisions", "notes", "extra")  # whatever is done later
_BARE = {"task_summary": "(not recorded)", "current_state": "implementing", "outcome": "UNKNOWN"}
_NOT_SEARCHED = (
    "id", "session_id", "timestamp", "topic", "tags", "outcome", "current_state", "verification",
)  # fmt: skip

OFFERED_FOR = 14 * 24 * 3600  # seconds for which a handoff is offered unasked


class StoredHandoff:
    """A row of `handoffs`. `fields` is the handoff itself, as its schema has it."""

    id: str
    session: str
    root: str
    file: str
    shared: int
    at: float
    branch: str
    worked: float
    saved_at: float

    def __init__(self, row: sqlite3.Row) -> None:
        vars(self).update(zip(row.keys(), row, strict=True))
        self.derived: Fields = json.loads(row["derived"])
        self.saved: Fields = json.loads(row["saved"])
        self.fields = {"id": self.id, **_BARE, "timestamp": iso_time(self.at)} | self._merged()

    @property
    def topic(self) -> str:
        """What to call it in a list."""
        return str(self.fields.get("topic") or self.fields["task_summary"])

    @property
    def author(self) -> str:
        """Where it came from: 'journal', 'saved' by an agent or a person, or 'file'."""
        return "file" if self.file and not self.session else "saved" if self.saved else "journal"

    @property
    def is_finished(self) -> bool:
        """Whether nothing is known to be left to do."""
        return bool(self.fields["current_state"] == "complete")

    @property
    def still_saved(self) -> Fields:
        """What was saved, less what the session's later work has put out of date."""
        if not self.derived or self.worked <= self.saved_at:
            return self.saved
        return {name: self.saved[name] for name in _STILL_TRUE if name in self.saved}

    def _merged(self) -> Fields:
        merged = self.derived | self.still_saved
        if "next_steps" not in self.still_saved and merged.get("current_state") != "complete":
            noted = [f"Noted before later work: {s}" for s in self.saved.get("next_steps", ())]
            merged["next_steps"] = merged.get("next_steps", []) + noted
        return {name: value for name, value in merged.items() if value}


def load_record(db: sqlite3.Connection, handoff_id: str) -> StoredHandoff | None:
    """A handoff by its whole id, unless it was forgotten."""
    return next(iter(_select(db, "id = ?", (handoff_id,), 1)), None)


def with_prefix(db: sqlite3.Connection, prefix: str) -> list[StoredHandoff]:
    """The handoffs whose ids start with the prefix."""
    return _select(db, "id BETWEEN ? AND ?", prefix_range(prefix), 10)


def find_record(db: sqlite3.Connection, reference: str) -> StoredHandoff:
    """The one handoff whose id, or whose session's id, starts like this."""
    found = with_prefix(db, reference) or _select(db, "instr(session, ?) = 1", (reference,), 10)
    if not found or not reference.strip("[] "):
        raise HoldoverError(f"No handoff has the id {reference!r}; see `holdover handoff list`")
    if len(found) > 1:
        ids = ", ".join(short(record.id) for record in found)
        raise HoldoverError(f"{reference!r} fits several handoffs ({ids}); give more of the id")
    return found[0]


def latest_records(db: sqlite3.Connection, limit: int = -1) -> list[StoredHandoff]:
    """Handoffs, the newest first; all of them by default."""
    return _select(db, "1", (), limit)


def records_at(
    db: sqlite3.Connection, root: str, branch: str, since: float, *, any_branch: bool = False
) -> list[StoredHandoff]:
    """The last few handoffs of a branch, made in this checkout or shared; or all made here."""
    condition = "at > ?1 AND (branch = ?2 AND shared OR root = ?3 AND (branch = ?2 OR ?4))"
    return _select(db, condition, (since, branch, root, any_branch), 16)


def store(db: sqlite3.Connection, handoff_id: str, **columns: Any) -> StoredHandoff | None:
    """Set columns of a handoff, which may be new, and index it. None if it was purged."""
    for name in {"derived", "saved"}.intersection(columns):
        columns[name] = json.dumps(redact_all(columns[name]), ensure_ascii=False)
    with Transaction(db):
        if index.withheld_as(db, handoff_id) == "purged":
            return None
        db.execute("INSERT OR IGNORE INTO handoffs (id) VALUES (?)", (handoff_id,))
        set_columns(db, handoff_id, **columns)
        record = StoredHandoff(
            db.execute("SELECT * FROM handoffs WHERE id = ?", (handoff_id,)).fetchone()
        )
        record.branch = record.fields.get("branch", "")
        set_columns(db, handoff_id, branch=record.branch)
        if record.derived or record.saved:
            index.put(db, [_document(record)])
    return record


def store_whole(db: sqlite3.Connection, fields: Fields, **columns: Any) -> None:
    """Take in a whole handoff from a file or another store, unless a newer copy is here."""
    modified = columns.pop("at", time.time())
    at = min(time.time(), parse_time(fields.get("timestamp")) or modified)
    query = "SELECT saved_at, at, file, session FROM handoffs WHERE id = ?"
    saved_at, known_at, file, session = db.execute(query, (fields["id"],)).fetchone() or (0,) * 4
    if session:  # a copy of one of our own, which the journal may have moved on from
        columns.pop("root", None)
    is_edit = not session and file == columns.get("file")
    if is_edit or at + 1 >= saved_at:  # a timestamp has lost its fraction of a second
        columns |= {"saved": fields, "saved_at": at + 1, "at": max(at, known_at * bool(session))}
    if columns:
        store(db, fields["id"], **columns)


def set_columns(db: sqlite3.Connection, handoff_id: str, **columns: object) -> None:
    """Set columns of a stored handoff as they are given, without indexing it again."""
    assignments = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE handoffs SET {assignments} WHERE id = ?", (*columns.values(), handoff_id))


def detach_file(db: sqlite3.Connection, handoff_id: str) -> bool:
    """Note that a handoff's file is gone. Returns whether it stays, as a session's does."""
    set_columns(db, handoff_id, file="")
    db.execute("DELETE FROM handoffs WHERE id = ? AND session = ''", (handoff_id,))
    return bool(db.execute("SELECT 1 FROM handoffs WHERE id = ?", (handoff_id,)).fetchone())


def _select(
    db: sqlite3.Connection, condition: str, values: tuple[object, ...], limit: int
) -> list[StoredHandoff]:
    query = f"SELECT * FROM handoffs WHERE {condition} AND {_VISIBLE} ORDER BY at DESC LIMIT ?"
    return [StoredHandoff(row) for row in db.execute(query, (*values, limit))]


def _document(record: StoredHandoff) -> Document:
    fields = record.fields
    searched = [value for name, value in fields.items() if name not in _NOT_SEARCHED]
    return Document(
        record.id, "handoff", "\n".join(dict.fromkeys(_texts(searched))), at=record.at,
        title=fields.get("topic", ""), session=record.session, outcome=fields["outcome"],
        files=fields.get("files", ()), tags=fields.get("tags", ()),
    )  # fmt: skip


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        entries = value.values() if isinstance(value, dict) else value
        return [text for entry in entries for text in _texts(entry)]
    return [value] if isinstance(value, str) else []
