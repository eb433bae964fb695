"""Smoothed utility, and storing it where ranking, packing and expiry read it.

Utility orders matches and never makes one. An item rests no sooner than its fourth verdict, and use
only ever puts off a memory's expiry.
"""

import sqlite3

from holdover.memory.table import note_use, set_utility
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace

GRACE = 4  # trials before anything is held against an item
REST = 6  # sessions without a trial after which a doubted item gets another
_FADE = 0.85  # what a trial counts for after the next one
_PRIOR = 2.0  # imagined trials, half of them successes
_KIND_FADE = 0.98
_FULL, _COMPACT = -0.2, -0.5  # the least utility at which a skill loads so, unasked
_MOST_SHIFT = 4.0
_FEWEST_RESTORED = 10
# These outlast their session. A line of working state is never offered to another.
_LASTING = ("memories", "recollections", "skills", "hard laws", "soft laws", "guidelines")
# The user's words and the laws are not shifted; nor are side effects, which help unseen.
_SHIFTED = (
    *("answers", "todos", "plans", "file lists", "test results", "failures"),
    *("recollections", "skills"),
)
SKILL = "skill:"  # how the subject of a skill begins


def learn(workspace: Workspace, subject: str, kind: str, credit: float, restored: bool) -> None:
    """Count one verdict, from 0 to 1, for an item and for its kind."""
    db = workspace.db
    _count(db, f"kind:{kind}", credit, _KIND_FADE)
    if restored and kind in _SHIFTED:
        _count(db, f"restored:{kind}", credit, _KIND_FADE)
        _shift_restores(db)
    if kind not in _LASTING:
        return
    trials, utility = _count(db, subject, credit, _FADE)
    if utility < 0 and (trials < GRACE or not _may_demote(workspace, subject)):
        utility = 0.0
    _publish(workspace, subject, utility)
    for scope in workspace.databases() if credit else ():
        note_use(scope, subject)


def wake_rested(workspace: Workspace) -> None:
    """Count a session. An item that is never offered could never show that it has become useful."""
    with Transaction(workspace.db) as db:
        db.execute("UPDATE utilities SET idle = idle + 1 WHERE utility < 0")
        due = "SELECT subject FROM utilities WHERE utility < 0 AND idle >= ? LIMIT 50"
        halve = "UPDATE utilities SET weight = weight / 2, credit = credit / 2 WHERE subject = ?"
        for (subject,) in db.execute(due, (REST,)).fetchall():
            db.execute(halve, (subject,))
            _publish(workspace, subject, 0.0)


def import_standing(db: sqlite3.Connection, skill: str, utility: float, load_mode: str) -> bool:
    """Give a skill its standing from another tool; False if it has one here."""
    statement = "INSERT OR IGNORE INTO skill_standing VALUES (?, ?, ?)"
    return db.execute(statement, (skill, utility, load_mode)).rowcount > 0


def delete_utilities_named(db: sqlite3.Connection, fragment: str) -> None:
    """Drop the utilities and skill standings whose names contain a text."""
    db.execute("DELETE FROM utilities WHERE instr(subject, ?)", (fragment,))
    db.execute("DELETE FROM skill_standing WHERE instr(skill, ?)", (fragment,))


def smoothed(weight: float, credit: float) -> float:
    """Utility from -1 to 1. It is 0 without evidence."""
    return (2 * credit - weight) / (weight + _PRIOR)


def skill_name(subject: str) -> str:
    """The skill that a trial is of, or '' if it is of something else."""
    return subject[len(SKILL) : -1] if subject.startswith(SKILL) else ""


def _count(db: sqlite3.Connection, subject: str, credit: float, fade: float) -> tuple[int, float]:
    db.execute(
        "INSERT INTO utilities VALUES (?1, 1, 1, ?2, 0, 0) ON CONFLICT (subject) DO UPDATE"
        " SET trials = trials + 1, weight = weight * ?3 + 1, credit = credit * ?3 + ?2, idle = 0",
        (subject, credit, fade),
    )
    query = "SELECT trials, weight, credit FROM utilities WHERE subject = ?"
    trials, *evidence = db.execute(query, (subject,)).fetchone()
    return trials, smoothed(*evidence)


def _may_demote(workspace: Workspace, subject: str) -> bool:
    """Not a rule or a person's words, and not a warning, which helps by what does not happen."""
    query = (
        "SELECT speaker != 'user' AND type NOT IN ('user', 'FAILED_APPROACH')"
        " AND id NOT IN (SELECT memory FROM lessons)"
        " FROM documents WHERE id = ?"
    )
    return bool(skill_name(subject)) or any(
        row[0] for db in workspace.databases() for row in db.execute(query, (subject,))
    )


def _publish(workspace: Workspace, subject: str, utility: float) -> None:
    db = workspace.db
    db.execute("UPDATE utilities SET utility = ? WHERE subject = ?", (utility, subject))
    if skill := skill_name(subject):
        mode = "full" if utility >= _FULL else "compact" if utility >= _COMPACT else "minimal"
        standing = (skill, (utility + 1) / 2, mode)
        db.execute("INSERT OR REPLACE INTO skill_standing VALUES (?, ?, ?)", standing)
        return
    for scope in workspace.databases():
        # One project's verdict does not hide a memory from the user's other projects.
        set_utility(scope, subject, utility if scope is db else max(0.0, utility))


def _shift_restores(db: sqlite3.Connection) -> None:
    """Each kind falls by how far it trails the best. None rises past the user's words."""
    rows = db.execute(
        "SELECT substr(subject, 10), weight, credit FROM utilities"
        " WHERE subject BETWEEN 'restored:' AND 'restored;' AND trials >= ?",
        (_FEWEST_RESTORED,),
    )
    rates = {kind: (smoothed(weight, credit) + 1) / 2 for kind, weight, credit in rows}
    shifts = [(kind, _MOST_SHIFT * (rate - max(rates.values()))) for kind, rate in rates.items()]
    db.executemany("INSERT OR REPLACE INTO restore_shifts VALUES (?, ?)", shifts)
