"""Reading this project's past conversations from the transcripts that the hosts have kept."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from functools import cache

from holdover.hosts.base import UNREADABLE, Host, Transcript
from holdover.hosts.databases import is_database
from holdover.hosts.readability import first_event
from holdover.hosts.registry import all_hosts
from holdover.ingest.spool import replay
from holdover.ingest.transcripts import catch_up, thread_of
from holdover.journal.log import log
from holdover.journal.pauses import is_excluded
from holdover.journal.threads import find_thread
from holdover.store.projects import Project, identify
from holdover.store.repository import Checkout
from holdover.store.workspace import Workspace

_NO_CONVERSATION = "it holds no conversation in a form that Holdover knows"


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Bring every transcript into the journal. Each is read on from where it was left."""
    replay(workspace)
    skipped: dict[str, str] = {}  # each path, and why
    found = list(transcripts_of(workspace, skipped))
    count = damaged = 0
    for number, (host, transcript) in enumerate(found):
        progress(f"Reading transcripts: {number + 1:,} of {len(found):,}")
        thread = thread_of(workspace, host, transcript)
        before = (thread.cursor, thread.updated)
        try:
            damaged += catch_up(workspace, host, thread)
        except UNREADABLE as error:
            if isinstance(error, sqlite3.Error) and first_event(host, transcript):
                raise  # the host's database can be read, so the fault is in ours
            skipped[transcript.path] = str(error)
            continue
        if thread.updated or transcript.agent or first_event(host, transcript):
            count += before != (thread.cursor, thread.updated)
        else:
            skipped[transcript.path] = _NO_CONVERSATION
    for path, reason in skipped.items():
        log(workspace.home, "note", f"Skipped {path}: {reason}")
    return {"transcripts": count, "skipped_transcripts": len(skipped), "skipped_records": damaged}


def transcripts_of(
    workspace: Workspace, skipped: dict[str, str]
) -> Iterator[tuple[Host, Transcript]]:
    """The project's transcripts. `skipped` is given each unreadable path, and why."""
    belongs = cache(lambda folder: _belongs(workspace, folder))
    for host in all_hosts():
        for transcript in _readable(host, skipped):
            if transcript.folder and is_excluded(workspace.config, transcript.folder):
                continue
            # A session that the journal knows is this project's, even if its folder has moved.
            if find_thread(workspace.db, transcript.session) or belongs(transcript.folder):
                yield host, transcript


def _readable(host: Host, skipped: dict[str, str]) -> Iterator[Transcript]:
    """A file that cannot be read may be any project's, so each project's `index` tells of it."""
    for path in host.transcript_files():
        try:
            found = host.conversations(path)
            if not found and os.path.getsize(path) and not is_database(path):
                skipped[path] = _NO_CONVERSATION
        except UNREADABLE as error:  # the host may have deleted it since
            found, skipped[path] = [], str(error)
        yield from found


def _belongs(workspace: Workspace, folder: str) -> bool:
    if not os.path.isabs(folder):
        return False
    checkout, project = Checkout(folder), Project(workspace.home, workspace.project_id)
    # Identifying an unknown folder starts git, so the many that cannot be ours are left first.
    is_likely = checkout.place in project.places or checkout.origin in project.origins
    return is_likely and identify(workspace.home, checkout, register=False) == project.id
