"""Reading this project's past conversations from the transcripts that the hosts have kept."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from holdover.hosts.base import Host, Transcript
from holdover.hosts.registry import all_hosts
from holdover.ingest.spool import replay
from holdover.ingest.transcripts import read_transcript
from holdover.journal.log import log
from holdover.journal.pauses import is_excluded
from holdover.journal.threads import find_thread
from holdover.store.projects import Project, identify
from holdover.store.repository import Checkout
from holdover.store.workspace import Workspace


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Bring every transcript into the journal. Each is read on from where it was left."""
    replay(workspace)
    found = list(_transcripts(workspace))
    count = 0
    for number, (host, transcript) in enumerate(found):
        progress(f"Reading transcripts: {number + 1:,} of {len(found):,}")
        known = find_thread(workspace.db, transcript.session, transcript.agent)
        try:
            thread = read_transcript(workspace, host, transcript)
        except OSError as error:  # the host may have deleted it since
            log(workspace.home, "note", f"Skipped {transcript.path}: {error.strerror}")
            continue
        count += not known or (known.cursor, known.updated) != (thread.cursor, thread.updated)
    return {"transcripts": count}


def _transcripts(workspace: Workspace) -> Iterator[tuple[Host, Transcript]]:
    belongs = cache(lambda folder: _belongs(workspace, folder))
    for host in all_hosts():
        for transcript in host.transcripts():
            if transcript.folder and is_excluded(workspace.config, transcript.folder):
                continue
            # A session that the journal knows is this project's, even if its folder has moved.
            if find_thread(workspace.db, transcript.session) or belongs(transcript.folder):
                yield host, transcript


def _belongs(workspace: Workspace, folder: str) -> bool:
    if not os.path.isabs(folder):
        return False
    checkout, project = Checkout(folder), Project(workspace.home, workspace.project_id)
    # Identifying an unknown folder starts git, so the many that cannot be ours are left first.
    is_likely = checkout.place in project.places or checkout.origin in project.origins
    return is_likely and identify(workspace.home, checkout, register=False) == project.id
