"""Syncing shared handoffs, without the journal's words. Only its own home changes a handoff."""

import json
import re
import sqlite3

from holdover.handoffs.model import Fields, StoredHandoff, set_columns, store_whole
from holdover.handoffs.schema import Handoff
from holdover.journal.redaction import redact_all
from holdover.memory.model import FORGOTTEN, LIVE, PURGED
from holdover.search import index
from holdover.store.ids import stable_id
from holdover.sync.links import Link, load_links, save_links
from holdover.sync.wire import HANDOFF, Access, Change, Remote, is_inside

_WITHDRAWN = "withdrawn"

_FACTS = ("timestamp", "current_state", "outcome", "branch", "commit")
_TEXTS = ("topic", "task_summary", "notes")
_LISTS = ("tags", "key_decisions", "done", "blockers", "open_questions", "next_steps")
_RUN = 5  # words in a row that make a quotation
# The call that saved the handoff holds its words too, and is not their source.
_SAID = """
    SELECT text || ' ' || data || ' ' || output FROM events JOIN threads ON threads.id = thread
    WHERE session = ? AND kind != 'injection'
    AND NOT (kind = 'call' AND (text LIKE '%save_handoff%' OR text LIKE '%handoff create%'))"""


def track(db: sqlite3.Connection, handoff_id: str) -> None:
    """Sync a handoff as this home's own, unless it is synced already."""
    db.execute("INSERT OR IGNORE INTO sync_handoffs VALUES (?, 1, 1, '{}')", (handoff_id,))


def mark_all_changed(db: sqlite3.Connection) -> None:
    """Have every synced handoff compared with the server's copy."""
    db.execute("UPDATE sync_handoffs SET changes = changes + 1")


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
        body["fields"] = fields_to_send(db, StoredHandoff(row), json.loads(entry["words"]))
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
        set_columns(db, remote.id, shared=0)
    index.release(db, [remote.id]) if state == LIVE else index.withhold(db, [remote.id])
    words = entry["words"] if entry else "{}"
    db.execute("REPLACE INTO sync_handoffs VALUES (?, ?, 0, ?)", (remote.id, is_own, words))
    save_links(db, [Link(remote.id, remote.owner, remote.head, version, shared=remote.shared)])
    return True


def fields_to_send(db: sqlite3.Connection, record: StoredHandoff, saved: Fields) -> Fields:
    """The fields that may go to the server. `saved` is what the user saw when sharing it."""
    written = {name: saved[name] for name in (*_TEXTS, *_LISTS) if saved.get(name)}
    # A handoff that was read back from its file has the derived words among the saved ones.
    if saved.get("session_id"):
        written = _without_quotations(db, record, written) if record.session else {}
    whole: Fields = record.fields
    fields = {name: whole[name] for name in _FACTS if name in whole}
    fields["files"] = [path for path in whole.get("files", ()) if is_inside(path)]
    if "verification" in whole:
        fields["verification"] = {"status": whole["verification"]["status"]}
    place = ", ".join(fields["files"][:3]) or record.branch or "this project"
    return dict(redact_all({"task_summary": f"Work on {place}"} | fields | written))


def _store(db: sqlite3.Connection, remote: Remote, *, is_own: bool) -> str:
    *_, head = remote.versions()
    handoff = Handoff.model_validate(head.body.get("fields"))
    in_repository = db.execute("SELECT 1 FROM handoffs WHERE id = ? AND file != ''", (remote.id,))
    if not (is_own or in_repository.fetchone()):  # both of these hold more than the server has
        # The server says which copy is the newer, and the timestamps do not.
        set_columns(db, remote.id, saved_at=0)
        fields: Fields = handoff.fields() | {"id": remote.id}
        fields["extra"] = {"shared_by": head.author} if head.author else {}
        store_whole(db, fields, shared=1)
    return LIVE if head.body.get("state") == LIVE else FORGOTTEN


def _state(db: sqlite3.Connection, name: str) -> str:
    return index.withheld_as(db, name) or LIVE


def _without_quotations(db: sqlite3.Connection, record: StoredHandoff, written: Fields) -> Fields:
    said = [row[0] for row in db.execute(_SAID, (record.session,))]
    if not said:  # the journal has gone, and with it the means of telling
        return {}
    journal = f" {' '.join(_words(' '.join([*said, json.dumps(record.derived)])))} "

    def is_written(text: str) -> bool:
        words = _words(re.sub(r"\w*…", " ", text))  # a shortened quotation ends within a word
        runs = (words[at : at + _RUN] for at in range(max(1, len(words) - _RUN + 1)))
        return not any(f" {' '.join(run)} " in journal for run in runs)

    kept: Fields = {n: written[n] for n in _TEXTS if n in written and is_written(written[n])}
    kept |= {name: list(filter(is_written, written.get(name, ()))) for name in _LISTS}
    return {name: value for name, value in kept.items() if value}


def _words(text: str) -> list[str]:
    unescaped = re.sub(r"(?:\\u[0-9a-f]{4})+|\\[nrt]", lambda m: json.loads(f'"{m[0]}"'), text)
    return re.findall(r"\w+", unescaped.casefold())
