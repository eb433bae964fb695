"""Putting documents into a database's search index, and taking them out."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from typing import Any, Literal

from holdover.search.documents import PLACE_BITS, Document
from holdover.store.database import LISTED, Transaction
from holdover.text.rule_cues import decision_cue_count
from holdover.text.terms import terms

LONGEST_TEXT = 40_000  # characters indexed of one document: its start and its end
_MOST_FILES_IN_HEADING = 8  # a sweeping change is not about any one of its files


def put(db: sqlite3.Connection, documents: Iterable[Document]) -> int:
    """Add documents or replace those with their ids, and return how many. Purged ids stay out."""
    by_id = {document.id: document for document in documents}
    if not by_id:
        return 0
    rows = {name: _row(document) for name, document in by_id.items()}
    with Transaction(db):
        ids = (json.dumps(list(rows)),)
        for (name,) in db.execute(f"SELECT id FROM withheld WHERE purged AND id IN {LISTED}", ids):
            del rows[name]
        kept = f"SELECT id, number, utility, asked FROM documents WHERE id IN {LISTED}"
        for old in db.execute(kept, ids).fetchall():
            rows[old["id"]] |= dict(old)
        numbering = _Numbering(db)
        for name, row in rows.items():
            row["number"] = row["number"] or numbering.next(by_id[name].group)
            numbering.taken_in += row["length"]
        remove(db, rows)
        _insert(db, list(rows.values()))
    return len(rows)


def remove(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Take documents out. Their terms stay in the file until `compact`."""
    db.execute(f"DELETE FROM documents WHERE id IN {LISTED}", (json.dumps(list(ids)),))


def withhold(db: sqlite3.Connection, ids: Iterable[str], *, purge: bool = False) -> None:
    """Keep documents from being found until `release`; with `purge`, remove them for good."""
    names = list(ids)
    with Transaction(db):
        db.executemany(
            "INSERT INTO withheld VALUES (?, ?)"
            " ON CONFLICT (id) DO UPDATE SET purged = purged OR excluded.purged",
            [(name, purge) for name in names],
        )
        if purge:
            remove(db, names)


def release(db: sqlite3.Connection, ids: Iterable[str]) -> int:
    """Let withheld documents be found again, unless they were purged. Returns how many."""
    query = f"DELETE FROM withheld WHERE NOT purged AND id IN {LISTED}"
    return db.execute(query, (json.dumps(list(ids)),)).rowcount


def withheld_as(db: sqlite3.Connection, document_id: str) -> Literal["", "forgotten", "purged"]:
    """Why an id is withheld, or '' if it is not."""
    row = db.execute("SELECT purged FROM withheld WHERE id = ?", (document_id,)).fetchone()
    return "" if not row else "purged" if row[0] else "forgotten"


def compact(db: sqlite3.Connection) -> None:
    """Merge the full-text index into one piece, which is the quickest to search."""
    db.execute("INSERT INTO document_terms (document_terms) VALUES ('optimize')")


def check_integrity(db: sqlite3.Connection) -> None:
    """Raise DatabaseError if the full-text index does not match the documents."""
    db.execute("INSERT INTO document_terms (document_terms, rank) VALUES ('integrity-check', 1)")


def redact_documents(db: sqlite3.Connection, redact: Callable[[str], str]) -> int:
    """Redact the documents that have a text of their own, and count those that changed."""
    count = 0
    for old in db.execute("SELECT * FROM documents WHERE event IS NULL").fetchall():
        title, text = redact(old["title"]), redact(old["text"])
        if (title, text) != (old["title"], old["text"]):
            files, tags = json.loads(old["files"]), json.loads(old["tags"])
            row = _row(
                Document(old["id"], old["kind"], text, at=0, title=title, files=files, tags=tags)
            )
            count += db.execute(
                "UPDATE documents SET title = :title, text = :text, heading = :heading,"
                " body = :body, asked = '' WHERE id = :id",
                row,
            ).rowcount
    return count


def set_asked(db: sqlite3.Connection, document_id: str, asked: list[str]) -> None:
    """Set the terms of past questions by which a document is found too."""
    db.execute("UPDATE documents SET asked = ? WHERE id = ?", (" ".join(asked), document_id))


def set_utility(db: sqlite3.Connection, document_id: str, utility: float) -> None:
    """Say how useful a document has proved, from -1 to 1."""
    bounded = max(-1.0, min(1.0, utility))
    db.execute("UPDATE documents SET utility = ? WHERE id = ?", (bounded, document_id))


def read_state(db: sqlite3.Connection, name: str, default: Any) -> Any:
    """A total, or how far a source has been read."""
    row = db.execute("SELECT value FROM index_state WHERE name = ?", (name,)).fetchone()
    return row[0] if row else default


def write_state(db: sqlite3.Connection, name: str, value: str | int) -> None:
    """Save how far a source has been read."""
    db.execute("INSERT OR REPLACE INTO index_state VALUES (?, ?)", (name, value))


class _Numbering:
    """Gives each new document the next place in its group."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.taken_in: int = read_state(db, "taken_in", 0)
        self.last: dict[str, int] = {}

    def next(self, group: str) -> int:
        number = self.last[group] + 1 if group in self.last else self._first_free(group)
        if group:
            self.last[group] = number
        return number

    def _first_free(self, group: str) -> int:
        known = self.db.execute(
            "SELECT id FROM document_groups WHERE name = ?", (group,)
        ).fetchone()
        if not known:
            added = "INSERT INTO document_groups (name, start) VALUES (?, ?)"
            new = self.db.execute(added, (group or None, self.taken_in)).lastrowid
            return (new or 0) << PLACE_BITS
        first: int = known[0] << PLACE_BITS
        (last,) = self.db.execute(
            "SELECT max(number) FROM documents WHERE number < ?", (first + (1 << PLACE_BITS),)
        ).fetchone()
        return max(first, int(last or 0) + 1)


def _row(document: Document) -> dict[str, Any]:
    text = document.text
    if len(text) > LONGEST_TEXT:
        text = f"{text[: LONGEST_TEXT // 2]} {text[-LONGEST_TEXT // 2 :]}"
    files = document.files if len(document.files) <= _MOST_FILES_IN_HEADING else []
    # A title that repeats the text's first line would otherwise be counted twice.
    body = terms(text.removeprefix(document.title))
    heading = terms(" ".join([document.title, *files, *document.tags]))
    return {
        "number": 0, "id": document.id, "event": document.event, "kind": document.kind,
        "type": document.type, "outcome": document.outcome, "session": document.session,
        "speaker": document.speaker, "marker": document.marker, "at": document.at,
        "volunteered": document.volunteered, "utility": document.utility,
        "length": len(body) + len(heading), "firmness": decision_cue_count(text),
        "asks": "?" in text or "？" in text, "heading": " ".join(heading),
        "voice": " ".join(terms(document.speaker)), "asked": "", "body": " ".join(body),
        "title": document.title, "files": json.dumps(document.files),
        "tags": json.dumps(document.tags), "text": "" if document.event else document.text,
    }  # fmt: skip


def _insert(db: sqlite3.Connection, rows: list[dict[str, Any]]) -> None:
    if not rows:
        return
    columns, slots = ", ".join(rows[0]), ", ".join("?" * len(rows[0]))
    values = [tuple(row.values()) for row in rows]
    db.executemany(f"INSERT INTO documents ({columns}) VALUES ({slots})", values)
    numbers = (json.dumps([row["number"] for row in rows]),)
    db.execute(
        "INSERT INTO document_terms (rowid, heading, body, voice, asked)"
        " SELECT number, heading, body, voice, asked FROM documents"
        f" WHERE number IN {LISTED} ORDER BY number",
        numbers,
    )
    db.execute(
        "INSERT OR IGNORE INTO document_files SELECT file.value, kind, number"
        f" FROM documents, json_each(files) AS file WHERE number IN {LISTED}",
        numbers,
    )
    db.execute(
        "UPDATE index_state SET value = value + iif(name = 'documents', ?, ?)"
        " WHERE name IN ('documents', 'length', 'taken_in')",
        (len(rows), sum(row["length"] for row in rows)),
    )
