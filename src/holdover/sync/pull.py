"""Taking the server's records into a local database."""

import json
import sqlite3
from collections import Counter

from holdover.handoffs.model import Fields
from holdover.journal.injections import purge_injections
from holdover.memory import model, table
from holdover.memory.model import Memory
from holdover.store.database import LISTED
from holdover.store.workspace import Workspace
from holdover.sync import handoffs
from holdover.sync.links import Link, last_seq, load_links, save_links, write_state
from holdover.sync.push import is_unsent
from holdover.sync.wire import COLLEAGUE, HANDOFF, Access, Remote, Version, snapshot_of

RECEIVED, SKIPPED = "received", "skipped"

_TAKEN = " UNION ".join(
    f"SELECT id FROM {name} WHERE id IN {LISTED.replace('?', '?1')}"
    for name in ("handoffs", "documents", "withheld", "events")
)


class Receipt:
    """One page of records, taken in within the caller's transaction."""

    def __init__(self, workspace: Workspace, access: Access, page: list[Remote]) -> None:
        self.workspace, self.access, self.page = workspace, access, page
        self.scope = model.PROJECT_SCOPE if access.project else model.USER_SCOPE
        self.db: sqlite3.Connection = workspace.db if access.project else workspace.user_db
        ids = [remote.id for remote in page]
        self.links, self._ids = load_links(self.db, ids), json.dumps(ids)
        self.known = {m.id: m for m in table.select(workspace, f"id IN {LISTED}", self._ids)}
        self.taken = {row[0] for row in self.db.execute(_TAKEN, (self._ids,))}
        self._arrived: list[Memory] = []
        self._history: list[tuple[str, table.Version]] = []
        self._agreed: dict[str, Link] = {}
        self._purged: list[str] = []

    def take(self) -> Counter[str]:
        """Store what is new, and count what was received and what was skipped."""
        counts: Counter[str] = Counter()
        for remote in self.page:
            try:
                counts[self._take(remote)] += 1
            except (ValueError, RecursionError):  # one bad record must not stop the whole team
                counts[SKIPPED] += 1
        table.write_rows(self.db, self._arrived)
        # The version in force goes last, where `undo` looks for it.
        table.remove_current_versions(self.db, [m for m in self._arrived if m.id in self.known])
        table.add_versions(self.db, self._history)
        seq = last_seq(self.db)
        save_links(self.db, [link._replace(seq=seq) for link in self._agreed.values()])
        if self._purged:
            purge_injections(self.workspace.db, self._purged)
            write_state(self.db, residue=1)
        return counts

    def _take(self, remote: Remote) -> str:
        link, known = self.links.get(remote.id), self.known.get(remote.id)
        if self._is_another(remote, link, known):
            return SKIPPED if remote.shared and remote.kind != HANDOFF else ""
        if remote.kind == HANDOFF:
            is_news = handoffs.receive(self.db, remote, link)
            self._purged += [remote.id] * (is_news and remote.purged)
            self.taken.add(remote.id)
            return RECEIVED * is_news
        if known and known.state == model.PURGED:
            return ""
        if remote.purged:
            return self._purge(remote, known) if known else ""
        if known and link and is_unsent(self.access, link, known.version, shared=known.shared):
            return ""  # the next push settles it, and brings it round again
        versions = remote.versions()
        if not versions or versions[-1].id != remote.head or len(versions[-1].body) == 1:
            if remote.shared:
                return SKIPPED
            return self._withdraw(remote, known) if known else ""
        if known and self._has_all(known, versions):
            if not link or link.base != remote.head:
                self._agree(remote, known)
            return ""
        return self._store(remote, [one for one in versions if len(one.body) > 1], known)

    def _is_another(self, remote: Remote, link: Link | None, known: Memory | None) -> bool:
        """Whether the id means something else here, which a colleague must not overwrite."""
        if known and (known.scope != self.scope or remote.kind == HANDOFF):
            return True
        if link := link or self._agreed.get(remote.id):
            return link.owner != remote.owner or (remote.kind != HANDOFF and not known)
        return bool(remote.owner and not known.author) if known else remote.id in self.taken

    def _has_all(self, known: Memory, versions: list[Version]) -> bool:
        head = versions[-1]  # a copy that was imported is not marked as shared
        if (known.version, known.author, known.shared) != (head.id, head.author, head.shared):
            return False
        query = "SELECT 1 FROM memory_versions WHERE id = ?"
        return all(self.db.execute(query, (one.id,)).fetchone() for one in versions[:-1])

    def _store(self, remote: Remote, versions: list[Version], known: Memory | None) -> str:
        snapshots = [snapshot_of(one, self.workspace.project_id, known) for one in versions]
        if remote.owner and not known and self._was_purged(snapshots[-1]):
            return SKIPPED
        memory = Memory.__new__(Memory)
        vars(memory).update(vars(known) if known else {}, **snapshots[-1])
        memory.id, memory.version, memory.updated = remote.id, remote.head, versions[-1].about.at
        self._arrived.append(memory)
        for version, snapshot in zip(versions, snapshots, strict=True):
            about = version.about
            by = COLLEAGUE + version.sender if version.sender else about.by
            kept = table.Version(version.id, about.parent, about.change, by, about.at, snapshot)
            self._history.append((remote.id, kept))
        self._agree(remote, memory)
        return RECEIVED * (not known or known.version != remote.head)

    def _was_purged(self, snapshot: Fields) -> bool:
        query = "SELECT 1 FROM memories WHERE fingerprint = ? AND state = 'purged'"
        return bool(self.db.execute(query, (snapshot["fingerprint"],)).fetchone())

    def _purge(self, remote: Remote, memory: Memory) -> str:
        if remote.owner:  # this user did not ask never to see these words again
            memory.fingerprint = ""
        table.blank(self.workspace, memory)
        self._purged.append(memory.id)
        self._agree(remote, memory)
        return RECEIVED

    def _withdraw(self, remote: Remote, memory: Memory) -> str:
        was_shared, memory.shared = memory.shared, False
        if was_shared:
            memory.state = model.FORGOTTEN if remote.owner else memory.state
            by = COLLEAGUE + remote.owner if remote.owner else model.USER
            table.write(self.workspace, memory, "withdrawn", by)
        self._agree(remote, memory)
        return RECEIVED * was_shared

    def _agree(self, remote: Remote, memory: Memory) -> None:
        link = Link(remote.id, remote.owner, remote.head, memory.version, shared=remote.shared)
        self._agreed[remote.id] = link
