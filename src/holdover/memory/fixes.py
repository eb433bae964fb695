"""Saving the fixes and dropped approaches that a session's own calls prove.

Nearly every failing check is the agent's own unfinished work, and its cure is worth nothing
later. A failure counts only if it was there before the agent changed anything, or if the agent
went on to name its cause.
"""

from __future__ import annotations

from holdover.journal.checks import telling_line
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.accounts import GIVING_UP, named_cause, said_between
from holdover.memory.attempts import Attempt, Attempts, check_name
from holdover.memory.drafts import draft
from holdover.memory.model import Memory
from holdover.memory.saving import save_derived
from holdover.packing.items import clip
from holdover.store.ids import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.store.workspace import Workspace

_CLOCK_SLACK = 60  # seconds


def save_fixes(workspace: Workspace, thread: Thread) -> int:
    """Save what a session's checks and edits show, and return how many memories are new."""
    attempts = Attempts(thread, thread.root or workspace.root)
    found = [(_fix(workspace, thread, cure), cure.end) for cure in attempts.cures]
    found += [(_dead_end(workspace, thread, one), one.end) for one in attempts.dropped]
    # What a fork copied belongs to the session that it was forked from.
    saved = [save_derived(workspace, m, thread, end) for m, end in found if m and not end.copy]
    return sum(not one.merged for one in saved if one)


def _fix(workspace: Workspace, thread: Thread, cure: Attempt) -> Memory | None:
    error, command = _error(cure.failure), clip(check_name(cure.end), 120)
    changes = [edit.data.get("change", "") for edit in cure.edits]
    cause = named_cause(thread, cure.failure, cure.end, " ".join([error, command, *changes]))
    if not (error and (cure.inherited or cause)):
        return None
    text = f"`{command}` failed with “{error}”, and passed after {_change(cure)}."
    memory = _draft(workspace, thread, model.ERROR_FIX, text, cause, cure)
    proof = [("test_passed", f"`{command}` passed [{short(cure.end.id)}]")]
    memory.verification = model.verification(
        model.VERIFIED, proof, code_exists=True, tests_pass=True
    )
    return memory


def _dead_end(workspace: Workspace, thread: Thread, attempt: Attempt) -> Memory | None:
    # Edits are also reverted to see a test fail, or to split a commit.
    reason = said_between(thread, GIVING_UP, attempt.failure, attempt.end)
    if not (reason or attempt.discarded):
        return None
    error, command = _error(attempt.failure), clip(check_name(attempt.failure), 120)
    text = f"Tried {_change(attempt)}; `{command}` then failed with “{error}”, and it was undone."
    memory = _draft(workspace, thread, model.FAILED_APPROACH, text, reason, attempt)
    proof = f"It failed [{short(attempt.failure.id)}], and was undone [{short(attempt.end.id)}]"
    memory.verification = model.verification(
        model.VERIFIED, [("manual_check", proof)], code_exists=True
    )
    return memory


def _draft(
    workspace: Workspace, thread: Thread, kind: str, text: str, account: str, attempt: Attempt
) -> Memory:
    return draft(
        workspace, text, model.HOLDOVER, type=kind, files=attempt.files,
        context=account and f"The agent's account: {account}", as_of=thread.updated + _CLOCK_SLACK,
    )  # fmt: skip


def _error(check: Event) -> str:
    return clip(telling_line(check), 200)


def _change(attempt: Attempt) -> str:
    change = attempt.edits[0].data.get("change", "") if len(attempt.edits) == 1 else ""
    return f"an edit to {', '.join(attempt.files)}" + (f" (`{clip(change, 160)}`)" * bool(change))
