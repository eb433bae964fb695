"""Finding the changes to memories that the server should have. Their history is the queue."""

import json
import sqlite3
from collections import defaultdict

from holdover.handoffs.model import Fields
from holdover.memory import model
from holdover.store.database import LISTED
from holdover.sync.links import Link, load_links
from holdover.sync.wire import COLLEAGUE, MEMORY, Access, Change

_BATCH = 500
_NEXT = f"SELECT seq, memory FROM memory_versions WHERE seq > ? ORDER BY seq LIMIT {_BATCH}"
# One statement, so that a memory and its history are one snapshot.
_HISTORIES = f"""
    SELECT versions.*, version, state, shared, author FROM memories
    JOIN memory_versions AS versions ON memory = memories.id
    WHERE memories.id IN {LISTED} ORDER BY seq"""


def next_changes(db: sqlite3.Connection, access: Access, after: int) -> tuple[list[Change], int]:
    """Changes in the next stretch of history, and where it ends: at `after` if there is none."""
    stretch = db.execute(_NEXT, (after,)).fetchall()
    ids = list({row["memory"] for row in stretch})
    links, histories = load_links(db, ids), defaultdict(list)
    for row in db.execute(_HISTORIES, (json.dumps(ids),)):
        histories[row["memory"]].append(row)
    changes = [_change(access, rows, links.get(name)) for name, rows in histories.items()]
    return [change for change in changes if change], stretch[-1]["seq"] if stretch else after


def is_unsent(access: Access, link: Link, version: str, *, shared: bool) -> bool:
    """Whether a memory has a change that the server is yet to get."""
    if version == link.version:
        return False
    if shared:
        return access.granted
    return not link.owner and (access.personal or bool(link.shared))


def _change(access: Access, history: list[sqlite3.Row], link: Link | None) -> Change | None:
    now = history[-1]
    is_purged = now["state"] == model.PURGED
    if not link and (is_purged or now["author"]):  # a colleague's words are never sent as ours
        return None
    link = link or Link(now["memory"])
    after = Link(link.id, link.owner, now["version"], now["version"], now["seq"], now["shared"])
    if is_purged:
        may_purge = not link.owner or (access.is_administrator and access.granted)
        is_due = may_purge and link.version != now["version"]
        return Change(MEMORY, link.base, after, [], purged=True) if is_due else None
    if not is_unsent(access, link, now["version"], shared=now["shared"]):
        return None
    own = [row for row in history if row["seq"] > link.seq and not row["by"].startswith(COLLEAGUE)]
    own.sort(key=lambda row: row["id"] == now["version"])
    versions = [one for row in own if (one := _version(access, link, row, is_tip=row is own[-1]))]
    return Change(MEMORY, link.base, after, versions) if versions else None


def _version(access: Access, link: Link, row: sqlite3.Row, *, is_tip: bool) -> Fields | None:
    snapshot = json.loads(row["snapshot"])
    shared = bool(snapshot["shared"])
    if access.granted if shared else access.personal and not link.owner:
        # What was shared only for a while between two syncs is not shown to the team.
        if shared and not row["shared"] and not access.personal:
            return None
        words, shared = {"snapshot": snapshot}, shared and bool(row["shared"])
    elif is_tip and not shared and not link.owner:  # it is withdrawn, and its words stay here
        words = {"body": {"state": snapshot["state"]}}
    else:
        return None
    about = {name: row[name] for name in ("parent", "change", "by", "at")}
    return {"id": row["id"], "shared": shared, "about": about} | words
