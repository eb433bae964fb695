"""The user's messages that have yet to be studied, and the record of those that were."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from holdover.journal.redaction import redact
from holdover.store.database import LISTED
from holdover.text.markdown import plain
from holdover.text.pasted import typed_parts

_AGENT_TAIL = 120  # characters
# A prompt without a key has been seen only by a hook, and may turn out not to be the person's.
# A name means that several people speak, and then none of them need be the user.
_FROM = """
    FROM threads CROSS JOIN events INDEXED BY events_by_kind ON thread = threads.id
    WHERE agent = '' AND kind = 'prompt' AND state = 'live' AND NOT copy
    AND (key IS NOT NULL OR transcript = '') AND json_extract(data, '$.name') IS NULL"""
_UNSTUDIED = "events.id NOT IN (SELECT event FROM studied_messages)"
_IDLE = "(ended OR updated < ?)"
_ANSWER_BEFORE = """(
    SELECT substr(text, -1000) FROM events AS answer INDEXED BY events_by_kind
    WHERE answer.thread = threads.id AND answer.kind = 'answer' AND answer.state = 'live'
    AND answer.position < events.position ORDER BY answer.position DESC LIMIT 1)"""


class Message(NamedTuple):
    """One message of the user's."""

    id: str
    session: str
    at: float
    parts: list[str]  # what they typed, without what they pasted
    has_paste: bool
    after: str  # the end of what the agent had said


def unstudied(db: sqlite3.Connection, idle_before: float = float("inf")) -> list[Message]:
    """Those of the sessions that have ended or were last active before a time, oldest first."""
    return _load(db, f"{_UNSTUDIED} AND {_IDLE} ORDER BY at, events.id", idle_before)


def has_unstudied(db: sqlite3.Connection, idle_before: float, among: int) -> bool:
    """The same question, asked quickly of the latest sessions."""
    latest = "threads.id IN (SELECT id FROM threads WHERE agent = '' ORDER BY updated DESC LIMIT ?)"
    query = f"SELECT 1 {_FROM} AND {latest} AND {_IDLE} AND {_UNSTUDIED} LIMIT 1"
    return bool(db.execute(query, (among, idle_before)).fetchone())


def with_ids(db: sqlite3.Connection, ids: list[str]) -> list[Message]:
    """Those of these messages that still stand, oldest first."""
    return _load(db, f"events.id IN {LISTED} ORDER BY at, events.id", json.dumps(ids))


def latest(db: sqlite3.Connection, limit: int) -> list[Message]:
    """The project's newest messages, newest first."""
    return _load(db, "true ORDER BY at DESC, events.id LIMIT ?", limit)


def mark_studied(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Record that a model has read these."""
    db.executemany("INSERT OR IGNORE INTO studied_messages VALUES (?)", [(one,) for one in ids])


def _load(db: sqlite3.Connection, condition: str, *values: object) -> list[Message]:
    query = f"SELECT events.id, session, at, text, data, {_ANSWER_BEFORE} {_FROM} AND {condition}"
    return [_message(*row) for row in db.execute(query, values).fetchall()]


def _message(name: str, session: str, at: float, text: str, data: str, said: str | None) -> Message:
    text = redact(text)  # again, since the rules may be newer than the row
    parts = [part for part in typed_parts(text) if part.strip()]
    has_paste = "".join(text.split()) != "".join("".join(parts).split())
    before = " ".join(redact(json.loads(data).get("regarding") or plain(said or "")).split())
    return Message(name, session, at, parts, has_paste, before[-_AGENT_TAIL:])
