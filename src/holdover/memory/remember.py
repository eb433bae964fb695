"""Saving a memory that someone asked for: through the CLI, the MCP server or the Python class."""

from collections.abc import Iterable
from functools import partial

from holdover.hosts.registry import HOSTS, calling_session, load_host
from holdover.ingest.transcripts import catch_up
from holdover.journal.events import PROMPT
from holdover.journal.pauses import is_switched_off
from holdover.journal.threads import Thread, find_thread
from holdover.memory import model
from holdover.memory.extraction import extract_from_prompts
from holdover.memory.model import Memory
from holdover.memory.save import Saved, removed_twin, save
from holdover.memory.table import find_memory, history, select
from holdover.memory.validate import draft
from holdover.memory.verification import assess
from holdover.packing.items import clip
from holdover.search.models import similarities
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.similarity import Wording, overlap

_RESTATED = 0.75


def remember(
    workspace: Workspace,
    content: str,
    by: str,
    *,
    thread: Thread | None = None,
    type: str | None = None,
    scope: str | None = None,
    context: str = "",
    tags: Iterable[str] = (),
    files: Iterable[str] = (),
    supersedes: str | None = None,
) -> Saved:
    """Save a memory. An agent's is judged by what its conversation, `thread`, shows."""
    if supersedes:
        old = find_memory(workspace, supersedes)
        type, scope = type or old.type, scope or old.scope
    memory = draft(
        workspace, content, by, type=type or "", scope=scope or model.PROJECT_SCOPE,
        context=context, tags=tags, files=files,
    )  # fmt: skip
    if by != model.USER:
        if is_switched_off(workspace, thread.session if thread else calling_session()):
            raise HoldoverError("Holdover is switched off here; `holdover status` says why")
        if thread:
            extract_from_prompts(workspace)
            if known := _just_said_by_user(workspace, memory, thread):
                return Saved(known, merged=True)
            assess(memory, thread, workspace.root)
        if not (supersedes or memory.verification["factors"]["reviewed"]):
            _refuse_what_was_removed(workspace, memory)
    cosines = partial(similarities, workspace.config)
    return save(workspace, memory, supersedes=supersedes or "", cosines=cosines)


def shell_thread(workspace: Workspace) -> Thread | None:
    """The conversation whose agent is running this command, read up to now."""
    thread = find_thread(workspace.db, calling_session()) if calling_session() else None
    if thread and thread.host in HOSTS:
        catch_up(workspace, load_host(thread.host), thread, 2.0)
    return thread


def describe_saved(saved: Saved) -> str:
    """What became of a memory, and what it may contradict."""
    memory = saved.memory
    verb = "Already remembered as" if saved.merged else "Remembered"
    where = " for all projects" if memory.scope == model.USER_SCOPE else ""
    lines = [f"{verb} [{short(memory.id)}] {memory.type} {memory.marker}{where}"]
    if saved.superseded:
        lines.append(f"It replaces {_quoted(saved.superseded)}")
    lines += [f"Still in force, unless superseded: {_quoted(other)}" for other in saved.similar]
    return "\n".join(lines)


def _quoted(memory: Memory) -> str:
    return f"[{short(memory.id)}] {clip(memory.content, 120)}"


def _just_said_by_user(workspace: Workspace, memory: Memory, thread: Thread) -> Memory | None:
    """Told "remember that…", an agent saves a rewording of what is saved already."""
    said = "SELECT memory FROM memory_occurrences WHERE session = ? AND event = ? AND by_user"
    for prompt in thread.latest(PROMPT):
        for known in select(
            workspace, f"state = 'live' AND id IN ({said})", thread.session, prompt.id
        ):
            agrees = set(Wording(memory.content).exact) <= set(Wording(known.content).exact)
            adds_little = len(memory.content) <= 2 * len(known.content) + 20
            restates = overlap(known.content, memory.content) >= _RESTATED
            if agrees and adds_little and restates and not known.tentative:
                return known
    return None


def _refuse_what_was_removed(workspace: Workspace, memory: Memory) -> None:
    removed = removed_twin(workspace, memory)
    if removed and history(workspace, removed)[-1].by == model.USER:
        cause = f"The user removed this memory ([{short(removed.id)}] is {removed.state})"
        raise HoldoverError(f"{cause}; only they can save it again")
