"""The little catching up that a search or a purge does first."""

import sqlite3

from holdover.hosts.table import HOSTS, load_host
from holdover.ingest import artifacts, handoffs
from holdover.ingest.indexing import index_journal
from holdover.ingest.spool import replay
from holdover.ingest.transcripts import catch_up
from holdover.journal.threads import Thread
from holdover.store.workspace import Workspace

_SECONDS = 0.5


def freshen(workspace: Workspace) -> None:
    """Index what is new, where the home can be written."""
    try:
        index_journal(workspace.db, _SECONDS)
        artifacts.refresh(workspace, _SECONDS)
        handoffs.refresh(workspace, _SECONDS)
    except sqlite3.OperationalError:  # a read-only or busy store is searched as it is
        pass


def read_open_transcripts(workspace: Workspace) -> None:
    """Bring every conversation that the journal knows up to date."""
    replay(workspace)
    for row in workspace.db.execute("SELECT * FROM threads WHERE transcript != ''").fetchall():
        if row["host"] in HOSTS:
            catch_up(workspace, load_host(row["host"]), Thread(workspace.db, row))
