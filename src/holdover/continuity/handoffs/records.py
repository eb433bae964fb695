"""Stored handoffs: what the journal shows, under what an agent, a person or a file said."""

from __future__ import annotations

import json

from holdover.store.dates import iso_time
from holdover.store.errors import HoldoverError
from holdover.store.ids import prefix_range, short, stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from typing import Any

    Fields = dict[str, Any]

_VISIBLE = "(derived != '{}' OR saved != '{}') AND id NOT IN (SELECT id FROM withheld)"
_STILL_TRUE = ("topic", "tags", "key_decisions", "notes", "extra")  # whatever is done later
_BARE = {"task_summary": "(not recorded)", "current_state": "implementing", "outcome": "UNKNOWN"}


class Record:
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


def id_for(session: str) -> str:
    """The id of a session's handoff, on every machine and after every rebuild."""
    return stable_id("handoff", session)


def load_record(db: sqlite3.Connection, handoff_id: str) -> Record | None:
    """A handoff by its whole id, unless it was forgotten."""
    return next(iter(_select(db, "id = ?", (handoff_id,), 1)), None)


def with_prefix(db: sqlite3.Connection, prefix: str) -> list[Record]:
    """The handoffs whose ids start with the prefix."""
    return _select(db, "id BETWEEN ? AND ?", prefix_range(prefix), 10)


def find_record(db: sqlite3.Connection, reference: str) -> Record:
    """The one handoff whose id, or whose session's id, starts like this."""
    found = with_prefix(db, reference) or _select(db, "instr(session, ?) = 1", (reference,), 10)
    if not found or not reference.strip("[] "):
        raise HoldoverError(f"No handoff has the id {reference!r}; see `holdover handoff list`")
    if len(found) > 1:
        ids = ", ".join(short(record.id) for record in found)
        raise HoldoverError(f"{reference!r} fits several handoffs ({ids}); give more of the id")
    return found[0]


def latest_records(db: sqlite3.Connection, limit: int = -1) -> list[Record]:
    """Handoffs, the newest first; all of them by default."""
    return _select(db, "1", (), limit)


def records_at(db: sqlite3.Connection, root: str, branch: str, since: float) -> list[Record]:
    """The last few handoffs of a branch that were made in this checkout or shared."""
    condition = "at > ? AND branch = ? AND (root = ? OR shared)"
    return _select(db, condition, (since, branch, root), 8)


def _select(
    db: sqlite3.Connection, condition: str, values: tuple[object, ...], limit: int
) -> list[Record]:
    query = f"SELECT * FROM handoffs WHERE {condition} AND {_VISIBLE} ORDER BY at DESC LIMIT ?"
    return [Record(row) for row in db.execute(query, (*values, limit))]
