"""Learning from which hits get opened: the question's terms then lead to that document too."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress

from holdover.journal.pauses import is_switched_off
from holdover.journal.redaction import redact
from holdover.search.index import set_asked
from holdover.store.database import Transaction
from holdover.store.workspace import Workspace
from holdover.text.terms import terms

_OPENED_WITHIN = 15 * 60  # seconds
_MOST_ASKED = 48  # terms kept for one document


def note_question(workspace: Workspace, text: str, hit_ids: Sequence[str]) -> None:
    """Remember a question for a while, where the store can be written and recording is on."""
    now = time.time()
    asked = " ".join(list(dict.fromkeys(terms(redact(text))))[:_MOST_ASKED])
    if not (asked and hit_ids) or is_switched_off(workspace):
        return
    # The store may be read-only or busy, and the answer matters more.
    with suppress(sqlite3.OperationalError), Transaction(workspace.db) as db:
        db.execute("DELETE FROM questions WHERE at < ?", (now - _OPENED_WITHIN,))
        db.execute("INSERT INTO questions VALUES (?, ?, ?)", (now, asked, " ".join(hit_ids)))


def note_opened(workspace: Workspace, document_id: str) -> None:
    """Credit a document, given by its whole id, with the last question that listed it."""
    question = workspace.db.execute(
        "SELECT rowid, terms FROM questions WHERE at > ? AND instr(hits, ?) ORDER BY at DESC",
        (time.time() - _OPENED_WITHIN, document_id),
    ).fetchall()
    if not question:
        return
    with suppress(sqlite3.OperationalError):
        for db in workspace.databases():
            _credit(db, document_id, question[0]["terms"])
        settled = "UPDATE questions SET hits = replace(hits, ?, '')"
        workspace.db.execute(settled, (document_id,))


def forget_questions(db: sqlite3.Connection) -> None:
    """Drop the terms that only questions hold: people search for what they are about to purge."""
    held = "SELECT 1 FROM document_terms WHERE document_terms MATCH ? LIMIT 1"
    with Transaction(db):
        db.execute("DELETE FROM questions")
        opened = db.execute("SELECT id, asked FROM documents WHERE asked != ''").fetchall()
        for name, asked in opened:
            kept = [
                term
                for term in asked.split()
                if db.execute(held, (f'{{heading body}}: "{term}"',)).fetchone()
            ]
            set_asked(db, name, kept)


def _credit(db: sqlite3.Connection, document_id: str, asked: str) -> None:
    with Transaction(db):
        row = db.execute("SELECT asked FROM documents WHERE id = ?", (document_id,)).fetchone()
        if row:
            set_asked(db, document_id, f"{row[0]} {asked}".split()[-_MOST_ASKED:])
