"""The `promotions` table: decisions on candidates, with their evidence as ids and hashes."""

import json
import os
import sqlite3
import time
from typing import Any, NamedTuple

from holdover.memory import model
from holdover.memory.edit import revise
from holdover.memory.table import select
from holdover.promotion.candidates import SKILL, Candidate
from holdover.promotion.markdown_block import FILES
from holdover.store.database import Transaction
from holdover.store.files import names_in
from holdover.store.ids import prefix_range, short
from holdover.store.workspace import Workspace

PROMOTED, REJECTED, UNDONE = "promoted", "rejected", "undone"


class Decision(NamedTuple):
    """What was decided about one candidate, and the hashes of its occurrences (`sightings`)."""

    id: str
    state: str
    kind: str
    by: str
    at: float
    shared: bool
    path: str
    sources: list[str]
    sightings: list[str]
    wording: str
    hard: bool


def load_decisions(workspace: Workspace, prefix: str = "") -> list[Decision]:
    """The decisions whose ids start with the prefix, oldest first."""
    db, found = workspace.db, []
    query = "SELECT * FROM promotions WHERE id BETWEEN ? AND ?"
    covered = "SELECT source, sighting FROM promotion_sources WHERE promotion = ?"
    for row in db.execute(f"{query} ORDER BY at", prefix_range(prefix)).fetchall():
        rows = db.execute(covered, (row["id"],)).fetchall()
        sources, hashes = (sorted({entry[at] for entry in rows}) for at in (0, 1))
        path = row["path"] and _file(workspace, row)
        about = (bool(row["shared"]), path, sources, hashes, row["wording"], bool(row["hard"]))
        found.append(Decision._make((*row[:5], *about)))
    return found


def record(
    workspace: Workspace,
    candidate: Candidate,
    state: str,
    by: str,
    *,
    path: str = "",
    shared: bool = False,
    hard: bool = False,
    fingerprint: dict[str, Any] | None = None,
) -> None:
    """Record a decision. A promotion's sources no longer expire."""
    if candidate.kind == SKILL and os.path.basename(path) not in FILES:
        path = os.path.dirname(path)  # its name is in its words
    wording = candidate.text if state == PROMOTED or candidate.is_reworded else ""
    place = path and os.path.relpath(path, _base(workspace, shared))  # the folder may be moved
    row = (candidate.id, state, candidate.kind, by, time.time(), by == model.USER, shared, place)
    saved = {one.memory.id for one in candidate.evidence if one.memory}
    with Transaction(workspace.db) as db:
        record_undo(workspace, candidate.id)  # of an earlier decision, if there was one
        memories = [memory for name in saved for memory in select(workspace, "id = ?", name)]
        pinned = [memory for memory in memories if state == PROMOTED and not memory.pinned]
        covered = [
            (candidate.id, s.source, key, False) for s in candidate.evidence for key in s.marks
        ]
        covered += [(candidate.id, memory.id, "", memory in pinned) for memory in memories]
        db.execute("DELETE FROM promotions WHERE id = ?", (candidate.id,))
        values = (*row, json.dumps(fingerprint or {}), wording, hard)
        db.execute("INSERT INTO promotions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        db.executemany("INSERT OR IGNORE INTO promotion_sources VALUES (?, ?, ?, ?)", covered)
        for memory in pinned:
            revise(workspace, memory, model.HOLDOVER, pinned=True)


def record_undo(workspace: Workspace, promotion_id: str) -> None:
    """Record that a promotion is gone, and let its sources expire again."""
    with Transaction(workspace.db) as db:
        db.execute("UPDATE promotions SET state = ?, told = 1 WHERE id = ?", (UNDONE, promotion_id))
        release = "UPDATE promotion_sources SET pinned = 0 WHERE promotion = ? AND pinned"
        for (source,) in db.execute(f"{release} RETURNING source", (promotion_id,)).fetchall():
            for memory in select(workspace, "id = ? AND state != 'purged'", source):
                revise(workspace, memory, model.HOLDOVER, pinned=False)


def set_wording(db: sqlite3.Connection, promotion_id: str, wording: str, *, hard: bool) -> None:
    """Change what a decision remembers of its words."""
    statement = "UPDATE promotions SET wording = ?, hard = ? WHERE id = ?"
    db.execute(statement, (wording, hard, promotion_id))


def mark_told(db: sqlite3.Connection, promotion_id: str) -> None:
    """Record that the user knows of a promotion."""
    db.execute("UPDATE promotions SET told = 1 WHERE id = ?", (promotion_id,))


def fingerprints(workspace: Workspace, promotion_id: str) -> list[dict[str, Any]]:
    """The states that a promotion's file was in before it and before each of the others."""
    rows = workspace.db.execute(
        "SELECT before FROM promotions WHERE before != '{}'"
        " AND path = (SELECT path FROM promotions WHERE id = ?1) ORDER BY id != ?1, at DESC",
        (promotion_id,),
    )
    return [json.loads(row[0]) for row in rows]


def _file(workspace: Workspace, row: sqlite3.Row) -> str:
    path: str = os.path.join(_base(workspace, row["shared"]), row["path"])
    if row["kind"] != SKILL or row["path"] in FILES:
        return path
    ending = f"{short(row['id'])}.yaml"
    return os.path.join(path, next((n for n in names_in(path) if n.endswith(ending)), ending))


def _base(workspace: Workspace, shared: bool) -> str:
    return workspace.root if shared else workspace.home
