"""Previews: a hook's handlers run outside a hook, to see what it would say."""

import os
import sqlite3
from dataclasses import dataclass

from holdover.constitution.load import in_force
from holdover.context.delivery import pack_offers, record_delivery
from holdover.hook_context import HookContext, HookTimeout
from holdover.hosts.base import Host, Transcript
from holdover.hosts.hook_events import EventType, HookEvent
from holdover.hosts.registry import HOSTS, all_hosts, load_host
from holdover.ingest.transcripts import catch_up, read_transcript
from holdover.journal.events import Event
from holdover.journal.snapshot import snapshot
from holdover.journal.threads import Thread, open_thread, recent_sessions
from holdover.packing.packer import Packed
from holdover.pipeline.run import run_handlers
from holdover.session.render import state_items
from holdover.session.state import WorkingState
from holdover.skills.library import SkillLibrary
from holdover.skills.matches import Match
from holdover.skills.router import Routing
from holdover.store.errors import HoldoverError
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace

_SECONDS = 10.0


@dataclass(frozen=True)
class Preview:
    """The text of a session's start and of its first prompt, and the skills that were weighed."""

    start: Packed
    prompt: Packed
    matches: list[Match]


def preview_restore(workspace: Workspace, thread: Thread) -> Packed:
    """What a conversation would be given if it were compacted now."""
    return _run(_restoring(workspace, thread))


def preview_past_restore(workspace: Workspace, thread: Thread, compaction: Event) -> Packed:
    """The working state that a compaction would have been followed by.

    Laws, lessons and memories are left out, since they are not kept as they were then.
    """
    with snapshot(thread, compaction) as earlier:
        ctx = _restoring(workspace, earlier)
        ctx.results += state_items(WorkingState(earlier), host_keeps_prompts=ctx.host.keeps_prompts)
        return pack_offers(ctx, set())


def preview_prompt(workspace: Workspace, prompt: str) -> Preview:
    """What a new session would be given if this were its first prompt. Nothing is kept."""
    latest = [one.host for one in recent_sessions(workspace.db, 1) if one.host in HOSTS]
    host = load_host((latest or list(HOSTS))[0])
    # Edited cartridges are compiled here, and not while hooks wait for the lock.
    in_force(workspace)
    with SkillLibrary(workspace) as library:
        matches = Routing(library.catalog, library.rules.in_force, prompt).decide(workspace)
    databases = [workspace.db, workspace.user_db]  # a handler may write to either
    try:
        for db in databases:
            db.execute("BEGIN IMMEDIATE")
        thread = open_thread(workspace.db, host.name, new_id())
        thread.update(root=workspace.root, branch=workspace.checkout.branch)
        start = _first_turn(workspace, host, thread, EventType.START, "")
        return Preview(
            start, _first_turn(workspace, host, thread, EventType.PROMPT, prompt), matches
        )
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


def _restoring(workspace: Workspace, thread: Thread) -> HookContext:
    host = load_host(thread.host) if thread.host in HOSTS else Host()
    event = HookEvent(EventType.RESTORE, thread.session, workspace.root)
    event.agent = thread.agent
    ctx = HookContext(workspace, host, event, _SECONDS)
    ctx.thread, ctx.in_context = thread, set()
    return ctx


def _first_turn(
    workspace: Workspace, host: Host, thread: Thread, event_type: EventType, prompt: str
) -> Packed:
    event = HookEvent(event_type, thread.session, workspace.root)
    event.cwd, event.prompt = workspace.root, prompt
    ctx = HookContext(workspace, host, event, _SECONDS)
    ctx.thread, ctx.is_preview = thread, True
    packed = _run(ctx)
    record_delivery(ctx, packed)
    return packed


def _run(ctx: HookContext) -> Packed:
    try:
        run_handlers(ctx, _raise)
    except HookTimeout as error:
        raise HoldoverError(f"The preview stopped: {error}; run `holdover index`") from None
    return pack_offers(ctx, ctx.in_context)


def _raise(error: Exception) -> None:
    raise error


def _recognise(path: str) -> tuple[Host, Transcript]:
    for host in all_hosts():
        try:
            if transcript := host.describe(path):
                return host, transcript
        except sqlite3.Error as error:
            raise HoldoverError(f"{path} cannot be read ({error}); name another file") from None
    raise HoldoverError(f"{path} is no transcript of {', '.join(HOSTS)}; unpack it if it is packed")
