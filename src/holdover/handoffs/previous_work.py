"""Choosing the handoffs to offer a new session, and the one that its first prompt takes up.

A prompt that only asks to go on takes the checkout's newest unfinished work, also on another
branch. Finished work is not resumed by a prompt that is merely on its subject. Where a host does
not name its process, a session that did not end counts as open for 30 minutes.
"""

import time

from holdover.handoffs.checkout import is_running
from holdover.handoffs.model import OFFERED_FOR, StoredHandoff, load_record, records_at
from holdover.handoffs.refresh import handoff_of, has_worked
from holdover.journal import marks
from holdover.journal.events import PROMPT
from holdover.journal.threads import Thread, find_thread, load_threads
from holdover.session.resume_intent import asks_to_go_on
from holdover.session.topics import subject_terms
from holdover.store.ids import handoff_id, short
from holdover.store.workspace import Workspace
from holdover.text.terms import identifiers, terms

_JUST_NOW = 30  # seconds between the end of a cleared session and the start of the next
_SCANNED = 2_000  # characters
_PLAINLY = 0.6  # of the prompt's subject
_SUBJECT_FIELDS = ("topic", "task_summary", "last_request", "next_steps", "blockers", "files")
_BACK_TO = ("continu", "resum", "finish", "carry on", "back to", "pick up", "keep going", "rest of")


def cleared_before(thread: Thread, *, announced: bool) -> Thread | None:
    """The session that was cleared to make way for this one.

    Where the host `announced` a clear, the one before in its process need not have said goodbye.
    """
    found = load_threads(
        thread.db, "agent = '' AND id != ? AND host = ? AND process = ?"
        " AND (ended > ? AND end_reason = 'clear' OR ended IS NULL AND ?)", thread.id,
        thread.host, thread.process, time.time() - _JUST_NOW, announced and bool(thread.process),
    )  # fmt: skip
    found = [old for old in found if marks.read_mark(old, marks.FOLLOWED) in ("", thread.session)]
    found = [old for old in found if old.ended is not None] or found
    if len(found) != 1:
        return None
    marks.write_mark(found[0], marks.FOLLOWED, thread.session)
    return found[0]


def left_by(cleared: Thread) -> list[StoredHandoff]:
    """A cleared session's handoff, or the one that it was given and did nothing with."""
    if own := handoff_of(cleared):
        return [own]
    ids = marks.read_mark(cleared, marks.RESUMED)
    if not ids and not cleared.latest(PROMPT):
        ids = marks.read_mark(cleared, marks.OFFERED)
    return [record for one in ids.split() if (record := load_record(cleared.db, one))]


def left_on_branch(
    workspace: Workspace, session: str, *, asked_in: str | None = None, any_branch: bool = False
) -> list[StoredHandoff]:
    """The latest work on this branch that nobody is at: one handoff, or several if it is unclear.

    Unfinished work comes first. When the user asked, in some host, a session counts too that may or
    may not be open, or that was left open in another host. So does any branch's unfinished work.
    """
    since = time.time() - OFFERED_FOR
    left: list[tuple[StoredHandoff, Thread | None]] = []
    branch, any_branch = workspace.checkout.branch, any_branch or asked_in is not None
    for record in records_at(workspace.db, workspace.root, branch, since, any_branch=any_branch):
        if record.is_finished and record.branch != branch:
            continue
        thread = find_thread(workspace.db, record.session) if record.session else None
        running = is_running(thread) if thread else False
        was_left = running is None or bool(thread and asked_in and thread.host != asked_in)
        is_free = running is False or (asked_in is not None and was_left)
        if is_free and record.id != handoff_id(session) and not _was_taken_up(workspace, record):
            left.append((record, thread))
    left = [entry for entry in left if not entry[0].is_finished] or left[:1]
    if not left:
        return []
    latest = left[0][1]
    return [left[0][0], *(record for record, other in left[1:] if _overlap(latest, other))]


def taken_up(prompt: str, offered: list[StoredHandoff]) -> StoredHandoff | None:
    """The handoff that the prompt names, is plainly about, or can only mean."""
    if record := singled_out(prompt, offered):
        return record
    if len(offered) != 1 or not asks_to_go_on(prompt):
        return None
    # "Carry on. Add a login page" after finished work is a new task.
    is_new = offered[0].is_finished and len(subject_terms(prompt[:_SCANNED])) > 1
    return None if is_new else offered[0]


def points_back(prompt: str, offered: list[StoredHandoff]) -> bool:
    """Whether the prompt asks to go on with something, or names a handoff."""
    is_named = any(short(record.id) in prompt for record in offered)
    return is_named or asks_to_go_on(prompt) or _has_back_cue(prompt)


def singled_out(prompt: str, offered: list[StoredHandoff]) -> StoredHandoff | None:
    """The one handoff that the prompt names, or is plainly about."""
    named = [record for record in offered if short(record.id) in prompt]
    about = named or [record for record in offered if _is_about(prompt[:_SCANNED], record)]
    return about[0] if len(about) == 1 else None


def _was_taken_up(workspace: Workspace, record: StoredHandoff) -> bool:
    resumed = "id IN (SELECT thread FROM thread_marks WHERE name = 'resumed' AND value = ?)"
    takers = load_threads(workspace.db, resumed, record.id)
    return any(taker.updated >= record.at and has_worked(taker) for taker in takers)


def _overlap(latest: Thread | None, other: Thread | None) -> bool:
    """Two sessions that ran side by side: neither is "the last one"."""
    return bool(latest and other and other.updated > latest.started)


def _has_back_cue(prompt: str) -> bool:
    return any(cue in prompt[:80].lower() for cue in _BACK_TO)


def _is_about(prompt: str, record: StoredHandoff) -> bool:
    values = [record.fields.get(name, "") for name in _SUBJECT_FIELDS]
    work = " ".join(value if isinstance(value, str) else " ".join(value) for value in values)
    subject, known = subject_terms(prompt), set(terms(work))
    shared = subject & known
    if not shared:
        return False
    share = len(shared) / len(subject)
    if _has_back_cue(prompt):
        return share >= _PLAINLY / 2 and (len(shared) > 1 or share >= 0.5)
    if record.is_finished:  # a new task in the same area
        return False
    if shared & identifiers(prompt):
        return share >= _PLAINLY * 2 / 3
    return len(shared) >= 2 and share >= _PLAINLY
