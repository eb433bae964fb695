"""Running a sync: push, then pull. It can be broken off anywhere, and repeated without harm."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from filelock import FileLock

from holdover.store.database import Transaction
from holdover.store.files import make_private_folder
from holdover.store.workspace import Workspace
from holdover.sync import handoffs
from holdover.sync.client import Place, Server
from holdover.sync.enrolment import Enrolment
from holdover.sync.links import (
    change_role,
    last_seq,
    mark_unsent,
    note_attempt,
    read_state,
    save_links,
    write_state,
)
from holdover.sync.pull import RECEIVED, SKIPPED, Receipt
from holdover.sync.push import next_changes
from holdover.sync.wire import Access, Change

SENT = "sent"
# Ids are random, so each batch touches most pages of each index. With SQLite's 2 MB of cache and
# 4 MB of log, a large store would read them again, and copy them to the file, for every batch.
_IN_BULK = ("PRAGMA cache_size = -64000", "PRAGMA wal_autocheckpoint = 10000")


class SyncRun:
    """The exchange of a project, and with `sync.personal`, of the memories for all projects."""

    def __init__(self, workspace: Workspace, server: Server, enrolment: Enrolment) -> None:
        self.workspace, self.server = workspace, server
        self.access = server.access(enrolment.project, personal=enrolment.personal)
        self._scopes = [_Scope(workspace, server, self.access)]
        # A purge must follow what was sent before `sync.personal` was switched off.
        if enrolment.personal or any(read_state(db)["terms"] for db in workspace.databases()[1:]):
            everywhere = replace(self.access, project="", granted=False)
            self._scopes.append(_Scope(workspace, server, everywhere))
        with self._lock():
            for scope in self._scopes:
                scope.begin()

    def pending(self) -> Iterator[Change]:
        """What `run` would send."""
        with self._lock():
            for scope in self._scopes:
                yield from scope.pending()

    def run(self, progress: Callable[[str], None] = lambda text: None) -> dict[str, int]:
        """Sync, and count the records that were sent, received and skipped."""
        counts: Counter[str] = Counter()
        with self._lock():
            for scope in self._scopes:
                for done in scope.exchange():
                    counts.update(done)
                    progress(f"Sent {counts[SENT]:,}, received {counts[RECEIVED]:,}")
        return {name: counts[name] for name in (SENT, RECEIVED, SKIPPED)}

    def _lock(self) -> FileLock:
        make_private_folder(self.workspace.home)
        return FileLock(os.path.join(self.workspace.home, "sync.lock"), mode=0o600)


class _Scope:
    def __init__(self, workspace: Workspace, server: Server, access: Access) -> None:
        self.workspace, self.server, self.access = workspace, server, access
        self.db = workspace.db if access.project else workspace.user_db
        for pragma in _IN_BULK:
            self.db.execute(pragma)

    def pending(self) -> Iterator[Change]:
        for changes, _ in self._batches():
            yield from changes
        for entry in handoffs.changed(self.db):
            if change := handoffs.change_of(self.db, self.access, entry):
                yield change

    def exchange(self) -> Iterator[dict[str, int]]:
        for changes, seq in self._batches():
            self._push(changes)
            write_state(self.db, seq=seq)
            yield {SENT: len(changes)}
        for entry in handoffs.changed(self.db):
            if change := handoffs.change_of(self.db, self.access, entry):
                self._push([change])
                yield {SENT: 1}
            handoffs.settle(self.db, entry)
        yield from self._pull()

    def begin(self) -> None:
        """Look at everything again if the access, or the server's history, is not as it was."""
        state, terms = read_state(self.db), repr(self.access)
        is_lost = self.server.place(self.access, state["tick"]) != (state["tick"], state["stamp"])
        if is_lost or terms != state["terms"]:
            with Transaction(self.db) as db:
                if is_lost:
                    mark_unsent(db)
                elif state["role"] not in ("", self.access.role):
                    change_role(db, state["role"], self.access.role)
                handoffs.mark_all_changed(db)
                write_state(db, tick=0, stamp="", seq=0, terms=terms, role=self.access.role)

    def _batches(self) -> Iterator[tuple[list[Change], int]]:
        seq = read_state(self.db)["seq"]
        while (batch := next_changes(self.db, self.access, seq))[1] > seq:
            yield batch
            seq = batch[1]

    def _push(self, changes: list[Change]) -> None:
        if not changes:
            return
        with Transaction(self.db) as db:
            note_attempt(db, [change.link for change in changes])
        self.server.push(self.access, changes)
        newest, are_new = self.server.place(self.access), not any(one.base for one in changes)
        with Transaction(self.db) as db:
            save_links(db, [change.link for change in changes])
            # New records that nobody's push came before need not be fetched back.
            if are_new and newest.tick == read_state(db)["tick"] + 1:
                write_state(db, tick=newest.tick, stamp=newest.stamp)

    def _pull(self) -> Iterator[dict[str, int]]:
        state, newest = read_state(self.db), self.server.place(self.access)
        place = Place(state["tick"], state["stamp"])
        while place.tick < newest.tick:
            page = self.server.page(self.access, place.tick)
            place = self.server.place(self.access, page[-1].tick) if page else newest
            with Transaction(self.db) as db:
                was_all_sent = read_state(db)["seq"] == last_seq(db)
                counts = Receipt(self.workspace, self.access, page).take()
                write_state(db, tick=place.tick, stamp=place.stamp)
                if was_all_sent:  # what has just arrived need not be looked through
                    write_state(db, seq=last_seq(db))
            yield counts
