"""Running a hook's steps outside a hook, to see what they would say. Nothing is delivered."""

from __future__ import annotations

import os
from dataclasses import dataclass

from holdover.assembly.delivery import pack_offers, record_delivery
from holdover.assembly.skill_library import SkillLibrary
from holdover.cartridges.constitution.sources import in_force
from holdover.cartridges.routing.matches import Match
from holdover.cartridges.routing.router import Routing
from holdover.hosts import signals
from holdover.hosts.base import Host, Transcript
from holdover.hosts.table import HOSTS, all_hosts, load_host
from holdover.ingest.transcripts import catch_up, read_transcript
from holdover.journal.threads import Thread, open_thread, recent_sessions
from holdover.moment import Moment
from holdover.packing.packer import Packed
from holdover.steps import load_step, modules_for, run_steps
from holdover.store.errors import HoldoverError
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace

_SECONDS = 60.0


@dataclass(frozen=True)
class Rehearsal:
    """The text of a session's start and of its first prompt, and the skills that were weighed."""

    start: Packed
    prompt: Packed
    matches: list[Match]


def preview_restore(workspace: Workspace, thread: Thread) -> Packed:
    """What a conversation would be given if it were compacted now."""
    host = load_host(thread.host) if thread.host in HOSTS else Host()
    signal = signals.Signal(signals.RESTORE, thread.session, workspace.root, {})
    signal.agent, signal.lasting = thread.agent, False
    moment = Moment(workspace, host, signal, _SECONDS)
    moment.thread, moment.in_context, moment.restoring = thread, set(), True
    run_steps(signals.RESTORE, moment)
    return pack_offers(moment, set())


def preview_prompt(workspace: Workspace, prompt: str) -> Rehearsal:
    """What a new session would be given if this were its first prompt. Nothing is kept."""
    latest = [one.host for one in recent_sessions(workspace.db, 1) if one.host in HOSTS]
    host = load_host((latest or list(HOSTS))[0])
    # Edited cartridges are compiled here, and not while hooks wait for the lock.
    in_force(workspace)
    with SkillLibrary(workspace) as library:
        matches = Routing(library.catalogue, library.rules.in_force, prompt).decide(workspace)
    databases = workspace.databases()
    try:
        for db in databases:
            db.execute("BEGIN IMMEDIATE")
        thread = open_thread(workspace.db, host.name, new_id())
        thread.update(root=workspace.root, branch=workspace.checkout.branch)
        start = _rehearse(workspace, host, thread, signals.START, "")
        return Rehearsal(start, _rehearse(workspace, host, thread, signals.PROMPT, prompt), matches)
    finally:
        for db in databases:
            db.rollback()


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


def _rehearse(
    workspace: Workspace, host: Host, thread: Thread, occasion: str, prompt: str
) -> Packed:
    signal = signals.Signal(occasion, thread.session, workspace.root, {})
    signal.cwd, signal.prompt = workspace.root, prompt
    moment = Moment(workspace, host, signal, _SECONDS)
    moment.thread, moment.is_preview = thread, True
    for module in modules_for(occasion):
        if module.startswith("assembly."):  # the others take in, tidy up and sync
            load_step(module, occasion)(moment)
    packed = pack_offers(moment, moment.in_context)
    record_delivery(moment, packed)
    return packed


def _recognise(path: str) -> tuple[Host, Transcript]:
    for host in all_hosts():
        if transcript := host.describe(path):
            return host, transcript
    raise HoldoverError(f"{path} is no transcript of {', '.join(HOSTS)}; unpack it if it is packed")
