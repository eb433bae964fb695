"""Judging trials: each is one item, given once to one context window."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import suppress

from holdover.feedback.usage_detection import HORIZON, INVOKED, UsageDetector
from holdover.feedback.utility import learn, skill_name
from holdover.journal.events import Event
from holdover.journal.table import load_events
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace

_ABANDONED = 6 * 3600  # seconds after which a session that was never ended is taken to be over
_OVERTAKEN = 2  # and so is one that has been silent while this many others began
_MOST_OPEN = 200
_OPEN = f"""SELECT thread, trials.context_window, trials.position, event,
    trials.context_window < own.context_window OR max(own.updated, at) < :abandoned OR EXISTS (
        SELECT 1 FROM threads WHERE session = own.session AND agent = '' AND ended
    ) OR own.updated > at AND EXISTS (
        SELECT 1 FROM threads WHERE id > own.id AND agent = '' AND started > own.updated
        LIMIT 1 OFFSET {_OVERTAKEN - 1}
    ) AS is_over,
    EXISTS (
        SELECT 1 FROM events WHERE thread = own.id AND kind = 'call'
        AND events.position >= trials.position LIMIT 1 OFFSET :horizon
    ) AS is_past
FROM trials INDEXED BY open_trials JOIN threads AS own ON own.id = thread WHERE open
GROUP BY thread, trials.position, trials.context_window, event
HAVING is_over OR is_past OR :early ORDER BY min(at) LIMIT :most"""
_WHICH = "thread = :thread AND context_window = :context_window AND open"


def close_trials(workspace: Workspace, seconds: float) -> int:
    """Give the trials that are due their verdicts, for about this long, and count them."""
    deadline, count = time.monotonic() + seconds, 0
    while batches := _batches(workspace.db, early=False):
        for batch in batches:
            count += _judge(workspace, batch, is_final=True)
            if time.monotonic() > deadline:
                return count
    return count


def review_trials(workspace: Workspace) -> None:
    """For a report: close what is due, and note the use so far of the rest."""
    with suppress(sqlite3.OperationalError):  # read-only or busy: report what is known
        close_trials(workspace, float("inf"))
        for batch in _batches(workspace.db, early=True):
            _judge(workspace, batch, is_final=False)


def delete_trials_of(db: sqlite3.Connection, injection: Event) -> None:
    """Drop the trials that an injection began."""
    statement = "DELETE FROM trials WHERE thread = ? AND event = ?"
    db.execute(statement, (injection.thread, injection.seq))


def delete_trials_named(db: sqlite3.Connection, fragment: str) -> None:
    """Drop the trials whose subjects contain a text."""
    db.execute("DELETE FROM trials WHERE instr(subject, ?)", (fragment,))


def _batches(db: sqlite3.Connection, *, early: bool) -> list[sqlite3.Row]:
    """The open trials, grouped by the injection that made them."""
    limits = {"abandoned": time.time() - _ABANDONED, "horizon": HORIZON, "most": _MOST_OPEN}
    return db.execute(_OPEN, limits | {"early": early}).fetchall()


def _judge(workspace: Workspace, batch: sqlite3.Row, *, is_final: bool) -> int:
    db = workspace.db
    injection = next(iter(load_events(db, "seq = ?", batch["event"])), None)
    detector = UsageDetector(db, batch["thread"], batch["position"], injection)
    verdicts = list(_verdicts(db, batch, injection, detector))
    update = f"UPDATE trials SET sign = :sign, outcome = :outcome, open = :open WHERE {_WHICH}"
    with Transaction(db):
        for trial, sign, outcome, is_distinctive in verdicts:
            values = dict(trial) | {"sign": sign, "outcome": outcome, "open": not is_final}
            # Another process may have closed it meanwhile, and a trial counts once.
            is_ours = db.execute(f"{update} AND subject = :subject", values).rowcount
            if is_ours and is_final and is_distinctive:
                restored = bool(injection and injection.action == "restore")
                learn(workspace, trial["subject"], trial["kind"], _credit(sign, outcome), restored)
    return len(verdicts)


def _verdicts(
    db: sqlite3.Connection, batch: sqlite3.Row, injection: Event | None, detector: UsageDetector
) -> Iterator[tuple[sqlite3.Row, str, str, bool]]:
    """Each trial, its sign, its outcome, and whether it says anything about the item."""
    query = f"SELECT * FROM trials WHERE {_WHICH} AND position = :position AND event IS :event"
    for trial in db.execute(query, dict(batch)).fetchall():
        text, skill = _words(injection, trial["item"]), skill_name(trial["subject"])
        sign = INVOKED if skill and detector.invokes(skill) else trial["sign"]
        sign = sign or detector.sign_of(trial["item"], text)
        outcome = detector.outcome() if skill and sign else ""
        # An agent that never got to act has passed no verdict.
        yield trial, sign, outcome, bool(sign or (text and detector.responses))


def _words(injection: Event | None, item: str) -> str:
    start, length = injection.data.get("spans", {}).get(item, (0, 0)) if injection else (0, 0)
    return injection.text[start : start + length] if injection else ""


def _credit(sign: str, outcome: str) -> float:
    return 0.0 if not sign else 0.25 if outcome == "failed" else 1.0
