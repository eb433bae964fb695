"""The table of indexed files: one row a file, replaced when its text changes."""

from __future__ import annotations

import json
import time

from holdover.formats.faults import FormatError
from holdover.formats.files import read_text
from holdover.store.database import Transaction
from holdover.store.ids import stable_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

    from holdover.store.workspace import Workspace

_TOO_SLOW = "too slow"  # in place of a digest: left for a caller with more time
_PLENTY = 2.0  # seconds


def update(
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


def drop(db: sqlite3.Connection, name: str, keep: list[str] | None = None) -> None:
    """Forget a file and its documents, but for those to keep. A copy of it is read again."""
    with Transaction(db):
        row = db.execute("SELECT documents FROM artifacts WHERE name = ?", (name,)).fetchone()
        db.execute("DELETE FROM artifacts WHERE name = ?", (name,))
        for one in set(json.loads(row[0]) if row else ()).difference(keep or ()):
            twins = "UPDATE artifacts SET signature = '', digest = '' WHERE instr(documents, ?)"
            db.execute(twins, (one,))
            db.execute("UPDATE handoffs SET file = '' WHERE id = ?", (one,))
            db.execute("DELETE FROM handoffs WHERE id = ? AND session = ''", (one,))
            db.execute(
                "DELETE FROM documents WHERE id = ? AND id NOT IN (SELECT id FROM handoffs)", (one,)
            )


def _index(workspace: Workspace, row: dict[str, object], text: str, seconds: float) -> None:
    from holdover.continuity.artifacts.indexing import Source, index_file
    from holdover.journal.redaction import redact

    source = Source(str(row["file"]), str(row["name"]), text, float(str(row["modified"])))
    made = index_file(workspace, source, seconds)
    faults = json.dumps([redact(str(fault)) for fault in made.faults])
    row |= {"kind": made.kind, "gist": json.dumps(made.gist, ensure_ascii=False), "faults": faults}
    _replace(workspace.db, row, made.documents)


def _replace(db: sqlite3.Connection, row: dict[str, object], documents: list[str]) -> None:
    blank = {"digest": "", "kind": "", "gist": "{}", "faults": "[]"}
    with Transaction(db):
        drop(db, str(row["name"]), keep=documents)
        db.execute(
            "INSERT INTO artifacts VALUES"
            " (:name, :file, :signature, :digest, :kind, :modified, :documents, :gist, :faults)",
            blank | row | {"documents": json.dumps(documents)},
        )
