"""Sending and receiving shared handoffs. Only the home that shared one changes its words."""

from __future__ import annotations

import json
import sqlite3
from typing import TYPE_CHECKING

from holdover.continuity.handoffs.records import Record
from holdover.continuity.handoffs.schema import Handoff
from holdover.continuity.handoffs.storing import store_whole
from holdover.exchange.sync.links import Link, load_links, save_links
from holdover.exchange.sync.unquoting import fields_to_send
from holdover.exchange.sync.wire import HANDOFF, Change, Fields, Remote
from holdover.memory.model import FORGOTTEN, LIVE, PURGED
from holdover.search import index
from holdover.store.ids import stable_id

if TYPE_CHECKING:
    from holdover.exchange.sync.server import Access

_WITHDRAWN = "withdrawn"


def changed(db: sqlite3.Connection) -> list[sqlite3.Row]:
    """The rows of `sync_handoffs` that may have something to send."""
    return db.execute("SELECT * FROM sync_handoffs WHERE changes > 0").fetchall()


def settle(db: sqlite3.Connection, entry: sqlite3.Row) -> None:
    """Note that a row has been dealt with, unless it changed again meanwhile."""
    statement = "UPDATE sync_handoffs SET changes = 0 WHERE id = :id AND changes = :changes"
    db.execute(statement, dict(entry))


def change_of(db: sqlite3.Connection, access: Access, entry: sqlite3.Row) -> Change | None:
    """What the server lacks of a handoff. Its link's version is a state and a digest."""
    name, state = entry["id"], _state(db, entry["id"])
    known = load_links(db, [name]).get(name)
    link = known or Link(name)
    if state == PURGED:
        is_due = known and link.version != PURGED and (access.is_administrator or not link.owner)
        after = link._replace(version=PURGED)
        return Change(HANDOFF, link.base, after, [], purged=True) if is_due else None
    row = db.execute("SELECT * FROM handoffs WHERE id = ?", (name,)).fetchone()
    if not row or not access.granted or (link.version == _WITHDRAWN and not row["shared"]):
        return None
    if not known and not (row["shared"] and state == LIVE):
        return None
    shared, body = bool(row["shared"] or link.owner), dict[str, object](state=state)
    if entry["is_own"] and shared:
        body["fields"] = fields_to_send(db, Record(row), json.loads(entry["words"]))
    digest = stable_id(json.dumps(body.get("fields"))) if entry["is_own"] else ""
    version = f"{state} {digest}" if shared else _WITHDRAWN
    if version == link.version:
        return None
    after = Link(name, link.owner, stable_id(name, link.base, version), version, shared=shared)
    sent = {"id": after.base, "shared": shared, "about": {"parent": link.base}, "body": body}
    return Change(HANDOFF, link.base, after, [sent])


def receive(db: sqlite3.Connection, remote: Remote, link: Link | None) -> bool:
    """Take in a handoff, and return whether it is news. Raises ValueError for a bad one."""
    entry = db.execute("SELECT * FROM sync_handoffs WHERE id = ?", (remote.id,)).fetchone()
    if _state(db, remote.id) == PURGED or not (entry if link else remote.shared):
        return False
    if remote.purged:
        if link:
            index.withhold(db, [remote.id], purge=True)
            save_links(db, [link._replace(version=PURGED)])
        return bool(link)
    if link and (link.base == remote.head or entry["changes"]):
        return False
    is_own = bool(entry and entry["is_own"])
    if remote.shared:
        state = _store(db, remote, is_own=is_own)
        version = f"{state} {link.version.partition(' ')[2] if link else ''}"
    else:
        state, version = FORGOTTEN if remote.owner else _state(db, remote.id), _WITHDRAWN
        db.execute("UPDATE handoffs SET shared = 0 WHERE id = ?", (remote.id,))
    index.release(db, [remote.id]) if state == LIVE else index.withhold(db, [remote.id])
    words = entry["words"] if entry else "{}"
    db.execute("REPLACE INTO sync_handoffs VALUES (?, ?, 0, ?)", (remote.id, is_own, words))
    save_links(db, [Link(remote.id, remote.owner, remote.head, version, shared=remote.shared)])
    return True


def _store(db: sqlite3.Connection, remote: Remote, *, is_own: bool) -> str:
    *_, head = remote.versions()
    handoff = Handoff.model_validate(head.body.get("fields"))
    in_repository = db.execute("SELECT 1 FROM handoffs WHERE id = ? AND file != ''", (remote.id,))
    if not (is_own or in_repository.fetchone()):  # both of these hold more than the server has
        # The server says which copy is the newer, and the timestamps do not.
        db.execute("UPDATE handoffs SET saved_at = 0 WHERE id = ?", (remote.id,))
        fields: Fields = handoff.fields() | {"id": remote.id}
        fields["extra"] = {"shared_by": head.author} if head.author else {}
        store_whole(db, fields, shared=1)
    return LIVE if head.body.get("state") == LIVE else FORGOTTEN


def _state(db: sqlite3.Connection, name: str) -> str:
    row = db.execute("SELECT purged FROM withheld WHERE id = ?", (name,)).fetchone()
    return LIVE if not row else PURGED if row["purged"] else FORGOTTEN
