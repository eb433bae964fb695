"""What happened to a checkout after a handoff was made."""

from __future__ import annotations

import os
import time

from holdover.continuity.handoffs.heads import AFTERMATH, commit_at
from holdover.packing.items import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.handoffs.records import Record
    from holdover.continuity.state import WorkingState
    from holdover.store.repository import Checkout

_MOST_COMMITS = 5
_MOST_FILES = 12
_PATIENCE = 0.25  # seconds for each git command


def changes_since(record: Record, checkout: Checkout, state: WorkingState | None) -> list[str]:
    """A line each for another branch, new commits and files that differ."""
    lines = []
    if record.branch and record.branch != checkout.branch:
        lines.append(f"The branch was {record.branch} and is now {checkout.branch or 'none'}.")
    commit = str(record.fields.get("commit", ""))
    is_hash = len(commit) >= 7 and not commit.strip("0123456789abcdef")  # a file may say anything
    has_moved = is_hash and not commit_at(checkout, time.time()).startswith(commit)
    files = _written_since(state, record.at) if state and record.root == checkout.root else []
    if has_moved:
        lines += _commits(checkout, commit)
    if has_moved or (is_hash and not record.session):
        # Our own session's uncommitted edits are part of the handoff, not a change since.
        span = [commit, "HEAD"] if record.session else [commit]
        listed = checkout.git("diff", "--name-only", "-z", *span, "--", timeout=_PATIENCE)
        files += [name for name in listed.split("\0") if name and not name.startswith(".holdover/")]
    if files := list(dict.fromkeys(files)):
        lines.append(f"Files that differ: {_some(files, _MOST_FILES, ', ')}")
    return lines


def _commits(checkout: Checkout, commit: str) -> list[str]:
    log = checkout.git(
        "log", "--no-show-signature", "--left-right", "--format=%m%h %s", "-200",
        f"{commit}...HEAD", "--", timeout=_PATIENCE,
    ).splitlines()  # fmt: skip
    new = [clip(line[1:], 70) for line in log if line.startswith(">")]
    lines = [f"New commits: {_some(new, _MOST_COMMITS, '; ')}"] if new else []
    if not log or len(new) < len(log):
        lines.append(f"Its commit {commit[:7]} was not found in this branch's history.")
    return lines


def _written_since(state: WorkingState, at: float) -> list[str]:
    """The session's files that were touched after it. Its last edit may have been cut short."""
    since = at if state.is_answered else at + AFTERMATH
    written = []
    for name in state.edited_files + state.read_files:
        try:
            if os.stat(os.path.join(state.thread.root, name)).st_mtime > since:
                written.append(name)
        except (OSError, ValueError):
            written += [f"{name} (missing)"] if name in state.edited_files else []
    return written


def _some(names: list[str], most: int, joint: str) -> str:
    return joint.join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)
