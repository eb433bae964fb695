"""Exchanges: a message of the user's, with all that the agent said before the next one."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping
from functools import cached_property
from itertools import takewhile

from holdover.journal.events import CALL, OUTWARD, PROMPT, Event
from holdover.journal.side_effects import SideEffect, side_effects_of
from holdover.search.documents import NOT_WITHHELD, PLACE_BITS, TURN, Document, load_documents

_REACH = 200  # turns that are read to either side
_LONGEST_REMARK = 30  # terms, of what the agent says between two tool calls
_ROWS = f"""
    SELECT number, id, event, kind, type, session, marker, at, utility, length, firmness,
        volunteered, heading, body, files != '[]' AS has_files
    FROM documents WHERE number BETWEEN ? AND ? AND {NOT_WITHHELD}"""
_USER = "SELECT number FROM documents WHERE number BETWEEN ? AND ? AND type = 'user' ORDER BY 1"
_NEXT_STEP = f"""
    SELECT step.kind FROM events AS said CROSS JOIN events AS step ON step.thread = said.thread
    WHERE said.seq = ? AND step.kind IN ('{CALL}', '{PROMPT}') AND step.position > said.position
    ORDER BY step.position LIMIT 1"""
_OUTWARD = f"""
    SELECT call.* FROM events AS first CROSS JOIN events AS call ON call.thread = first.thread
    WHERE first.seq = ?1 AND call.action = '{OUTWARD}' AND call.action != '' AND call.state = 'live'
    AND call.position BETWEEN first.position
        AND coalesce((SELECT position FROM events WHERE seq = ?2), 1 << 62)
    AND call.id NOT IN (SELECT id FROM withheld) ORDER BY call.position LIMIT {_REACH}"""


class Exchange:
    """Turns, as rows of the index. A memory or a commit is an exchange of one row."""

    def __init__(self, db: sqlite3.Connection, rows: list[sqlite3.Row]) -> None:
        self.db, self.rows = db, rows
        self.kind: str = rows[0]["kind"]
        self.at: float = rows[-1]["at"]
        self.session: str = rows[0]["session"]
        self.asked = rows[0] if rows[0]["type"] == "user" else None

    @property
    def has_work(self) -> bool:
        """Whether the agent edited files."""
        return any(row["has_files"] for row in self.rows)

    @cached_property
    def conclusion(self) -> sqlite3.Row | None:
        """The closing answer. If the agent was cut short, the last thing of substance."""
        answers = [row for row in self.rows if row is not self.asked]
        substantial = [row for row in answers if row["length"] > _LONGEST_REMARK]
        if substantial and substantial[-1] is answers[-1]:
            return answers[-1]
        closing = list(takewhile(self._ends_the_work, reversed(answers)))
        return max(
            closing, key=lambda row: row["length"], default=next(reversed(substantial), None)
        )

    @cached_property
    def findings(self) -> list[sqlite3.Row]:
        """The rows, less the agent's narration of its own steps."""
        ends = (self.asked, self.conclusion)
        return [row for row in self.rows if row in ends or row["length"] > _LONGEST_REMARK]

    @cached_property
    def terms(self) -> set[str]:
        """Those of the findings."""
        return {term for row in self.findings for term in terms_of(row)}

    @cached_property
    def following(self) -> Exchange | None:
        """The next one in its conversation, which opens with what the user said to this."""
        last = self.rows[-1]["number"]
        later = self.db.execute(f"{_USER} LIMIT 1", (last + 1, last + _REACH)).fetchone()
        found = exchange_at(self.db, later[0]) if later else None
        return found if found and found.rows[-1]["number"] > last else None

    @cached_property
    def preceding(self) -> Exchange | None:
        """The one before it in its conversation."""
        first = self.rows[0]["number"]
        return exchange_at(self.db, first - 1) if first % (1 << PLACE_BITS) else None

    @cached_property
    def documents(self) -> list[Document]:
        """The rows, with their texts."""
        return load_documents(self.db, [row["number"] for row in self.rows])

    @cached_property
    def commits(self) -> list[SideEffect]:
        """Those that the agent made before the user spoke again."""
        following = self.following.rows[0]["event"] if self.following else None
        rows = self.db.execute(_OUTWARD, (self.rows[0]["event"], following))
        effects = (effect for row in rows for effect in side_effects_of(Event.from_row(row)))
        return [effect for effect in effects if effect.name == "git commit" and effect.reference]

    def match(self, sought: Mapping[str, float]) -> float:
        """The weight of the sought terms that its findings hold."""
        return sum(sought[term] for term in self.terms & sought.keys())

    def document(self, row: sqlite3.Row) -> Document:
        """One of the rows, with its text."""
        return load_documents(self.db, [row["number"]])[0]

    def _ends_the_work(self, row: sqlite3.Row) -> bool:
        step = self.db.execute(_NEXT_STEP, (row["event"],)).fetchone()
        return not step or step[0] != CALL


def exchange_at(db: sqlite3.Connection, number: int) -> Exchange | None:
    """The exchange that a document belongs to, without what was forgotten."""
    own = db.execute("SELECT kind FROM documents WHERE number = ?", (number,)).fetchone()
    first = last = number
    if own and own[0] == TURN:
        first, last = max(number - _REACH, number >> PLACE_BITS << PLACE_BITS), number + _REACH
        opening = db.execute(f"{_USER} DESC LIMIT 1", (first, number)).fetchone()
        later = db.execute(f"{_USER} LIMIT 1", (number + 1, last)).fetchone()
        first, last = opening[0] if opening else first, later[0] - 1 if later else last
    rows = db.execute(_ROWS, (first, last)).fetchall()
    return Exchange(db, rows) if rows else None


def terms_of(row: sqlite3.Row) -> list[str]:
    """A document's terms."""
    return f"{row['heading']} {row['body']}".split()
