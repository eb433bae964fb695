"""One project in one home: what every feature is handed."""

from __future__ import annotations

import os
import sqlite3
import time
from contextlib import suppress
from functools import cached_property

from holdover.store import database
from holdover.store.config import Config
from holdover.store.database import IN_MEMORY
from holdover.store.errors import HoldoverError
from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id
from holdover.store.projects import all_projects, identify
from holdover.store.repository import Checkout

USUAL_HOME = os.path.join("~", ".holdover")
_HOOK_LOCK_TIMEOUT = 0.3  # seconds that a hook waits for a lock
_LARGE_LOG = 1_000_000  # bytes of write-ahead log


def default_home() -> str:
    """The folder that holds all of Holdover's data."""
    return os.path.abspath(os.path.expanduser(os.environ.get("HOLDOVER_HOME") or USUAL_HOME))


def session_pin(home: str, session: str) -> str:
    """The file in which a session's first hook notes its folder."""
    return os.path.join(home, "sessions", stable_id(session))


class Workspace:
    """A project's folder, configuration and databases, each opened on first use.

    With `read_only` nothing is created, and the home need not be writable. With a `deadline`
    (on the monotonic clock), locks are barely waited for and a query that overruns is stopped.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] = ".",
        home: str | os.PathLike[str] | None = None,
        *,
        read_only: bool = False,
        deadline: float | None = None,
    ) -> None:
        self.home = os.path.abspath(os.path.expanduser(home)) if home else default_home()
        self.checkout = Checkout(os.path.expanduser(folder))
        self.root = self.checkout.root
        self.read_only = read_only
        self.deadline = deadline
        self._opened: list[tuple[str, sqlite3.Connection]] = []

    @classmethod
    def of_session(cls, session: str, folder: str, deadline: float | None = None) -> Workspace:
        """The workspace in which a session began, wherever its agent has gone since."""
        pin = session_pin(default_home(), session)
        root = load_state(pin)
        if root and os.path.isdir(root):
            return cls(root, deadline=deadline)
        workspace = cls(folder, deadline=deadline)
        with suppress(OSError):  # reported when the journal cannot be written either
            save_state(pin, workspace.root)
        return workspace

    @cached_property
    def project_id(self) -> str:
        """The project's id. Assign to it, before first use, to work in another project."""
        return identify(self.home, self.checkout, register=not self.read_only)

    @cached_property
    def config(self) -> Config:
        """The configuration in force."""
        return Config(self.home, self.root)

    @cached_property
    def db(self) -> sqlite3.Connection:
        """The project's database."""
        return self._connect(os.path.join(self.project_folder, "project.db"))

    @cached_property
    def user_db(self) -> sqlite3.Connection:
        """The database of what holds in every project."""
        return self._connect(os.path.join(self.home, "memory.db"))

    @property
    def project_folder(self) -> str:
        """Where the project's data lives, in the home."""
        return os.path.join(self.home, "projects", self.project_id)

    def databases(self) -> list[sqlite3.Connection]:
        """What a query should merge: the project's database, and the user's if there is one."""
        path = os.path.join(self.home, "memory.db")
        # A full disk leaves the file empty.
        has_user_scope = database.was_made(path) or (os.path.exists(path) and os.path.getsize(path))
        return [self.db, self.user_db] if has_user_scope else [self.db]

    def other_projects(self) -> list[Workspace]:
        """A workspace for each other project in the home that has, or has lost, a database."""
        others = []
        for project in all_projects(self.home):
            path = os.path.join(project.folder, "project.db")
            has_database = os.path.exists(path) or database.was_made(path)
            if has_database and project.id != self.project_id:
                others.append(Workspace(self.root, self.home))
                others[-1].project_id = project.id
        return others

    def usable_projects(self) -> list[Workspace]:
        """The other projects whose database opens. `doctor` tells of the rest."""
        usable = []
        for other in self.other_projects():
            with other, suppress(sqlite3.Error, HoldoverError):
                other.db.execute("SELECT 1 FROM events LIMIT 1").fetchall()
                usable.append(other)
        return usable

    def use_scratch_journal(self) -> None:
        """Work from now on in an empty database that is never saved."""
        self.db = self._connect(IN_MEMORY)

    def trim_logs(self) -> None:
        """For a process that exits without closing, which saves it a sync to disk each time."""
        for path, db in self._opened:
            if path != IN_MEMORY and os.path.getsize(path + "-wal") > _LARGE_LOG:
                db.executescript("PRAGMA busy_timeout=0; PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        """Close the databases. They open again on the next use."""
        while self._opened:
            self._opened.pop()[1].close()
        vars(self).pop("db", None)
        vars(self).pop("user_db", None)

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _connect(self, path: str) -> sqlite3.Connection:
        if self.read_only:
            db = database.connect_to_read(path)
        elif self.deadline is None:
            db = database.connect(path)
        else:
            db = database.connect(path, timeout=_HOOK_LOCK_TIMEOUT, in_hook=True)
            db.set_progress_handler(self._overdue, 50_000)
        self._opened.append((path, db))
        return db

    def _overdue(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline
