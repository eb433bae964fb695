"""Running a hook's steps outside a hook, to see what they would say. Nothing is delivered."""

from __future__ import annotations

import os

from holdover.assembly.delivery import pack_offers
from holdover.hosts import signals
from holdover.hosts.base import Host, Transcript
from holdover.hosts.table import HOSTS, all_hosts, load_host
from holdover.ingest.transcripts import catch_up, read_transcript
from holdover.journal.threads import Thread, recent_sessions
from holdover.moment import Moment
from holdover.packing.packer import Packed
from holdover.steps import run_steps
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

_SECONDS = 60.0


def preview_restore(workspace: Workspace, thread: Thread) -> Packed:
    """What a conversation would be given if it were compacted now."""
    host = load_host(thread.host) if thread.host in HOSTS else Host()
    signal = signals.Signal(signals.RESTORE, thread.session, workspace.root, {})
    signal.agent, signal.lasting = thread.agent, False
    moment = Moment(workspace, host, signal, _SECONDS)
    moment.thread, moment.in_context, moment.restoring = thread, set(), True
    run_steps(signals.RESTORE, moment)
    return pack_offers(moment, set())


def latest_session(workspace: Workspace) -> Thread:
    """The project's most recent session, read up to now."""
    for thread in recent_sessions(workspace.db, 1):
        if thread.host in HOSTS:
            catch_up(workspace, load_host(thread.host), thread)
        return thread
    raise HoldoverError("No session is recorded for this project; name a transcript file")


def read_unsaved(workspace: Workspace, path: str) -> Thread:
    """Any host's transcript, read into a journal that is never saved."""
    if not os.path.isfile(path):
        raise HoldoverError(f"{path} is not a file; name a host's transcript")
    host, transcript = _recognise(path)
    workspace.use_scratch_journal()
    return read_transcript(workspace, host, transcript)


def _recognise(path: str) -> tuple[Host, Transcript]:
    for host in all_hosts():
        if transcript := host.describe(path):
            return host, transcript
    raise HoldoverError(f"{path} is no transcript of {', '.join(HOSTS)}; unpack it if it is packed")
