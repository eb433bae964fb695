"""Running a sync, in the foreground or the background. psycopg is optional, and loaded late."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from holdover.journal.log import log
from holdover.maintenance.purge_copies import rewrite
from holdover.promotion.purge import withdraw_purged
from holdover.store.errors import HoldoverError
from holdover.store.files import size_of
from holdover.store.workspace import Workspace
from holdover.sync.enrolment import Enrolment
from holdover.sync.links import read_state, write_state

if TYPE_CHECKING:
    from holdover.sync.client import Server

# Given a description of the records and the server's label, it raises unless they may be sent.
Confirm = Callable[[str, str], None]

_BACKGROUND_SECONDS = 4
_QUICK_TO_REWRITE = 50_000_000  # bytes of a project


def open_server(workspace: Workspace, url: str = "") -> Server:
    """The server at a URL, or else the configured one."""
    try:
        import psycopg  # noqa: F401
    except ImportError:
        cure = "run `uv tool install '.[team]'` in a clone of Holdover"
        raise HoldoverError(f"Syncing needs the extra `team`; {cure}") from None
    from holdover.sync.client import Address, Server

    return Server(Address(url) if url else Address.configured(workspace))


def pending_records(workspace: Workspace) -> tuple[list[dict[str, str]], str]:
    """What a sync would send, and a description of it."""
    with open_server(workspace) as server:
        from holdover.sync import preview, run

        round = run.SyncRun(workspace, server, Enrolment(workspace))
        records = preview.records_to_send(round, whole=True)
    return records, preview.describe(records)


def sync_once(
    workspace: Workspace, confirm: Confirm, progress: Callable[[str], None] = lambda text: None
) -> dict[str, int]:
    """Send and receive, and count the records. A first sync or a large erasure is confirmed."""
    enrolment = Enrolment(workspace)
    with open_server(workspace) as server:
        from holdover.sync import preview, run

        round = run.SyncRun(workspace, server, enrolment)
        if not enrolment.is_approved or preview.erases_much(round):
            if records := preview.records_to_send(round, whole=False):
                confirm(preview.describe(records), server.address.label)
            enrolment.approve()
        progress("Syncing")
        counts = round.run(progress)
    if enrolment.failure:
        enrolment.failure = ""
        enrolment.save()
    return counts


def sync_in_background(workspace: Workspace, confirm: Confirm) -> None:
    """What is not done in time is left for the next sync. `doctor` reports a failure."""

    def note(failure: str) -> None:
        log(workspace.home, "note", f"The background sync stopped: {failure}")
        enrolment.failure = failure
        enrolment.save()

    def give_up() -> None:
        with suppress(OSError):
            note(f"it took over {_BACKGROUND_SECONDS} seconds")
        os._exit(0)

    enrolment, limit = Enrolment(workspace), threading.Timer(_BACKGROUND_SECONDS, give_up)
    limit.daemon = True
    limit.start()
    try:
        if enrolment.is_approved:
            sync_once(workspace, confirm)
            if size_of(workspace.project_folder) < _QUICK_TO_REWRITE:
                clear_residue(workspace)
    except Exception as error:  # nobody sees this process's output
        note(str(error) if isinstance(error, HoldoverError) else type(error).__name__)


def clear_residue(workspace: Workspace, tell: Callable[[str], None] = lambda line: None) -> None:
    """A purge that arrived leaves its text in promotions, and in files until they are rewritten."""
    if any(read_state(db)["residue"] for db in workspace.databases()):
        for line in withdraw_purged(workspace, rewrite):
            tell(f"A record was purged in another home. {line}")
        for db in workspace.databases():
            rewrite(db)
            write_state(db, residue=0)
