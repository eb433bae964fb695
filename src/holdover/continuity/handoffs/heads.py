"""Where a checkout stood when a session stopped, read from git's files."""

from __future__ import annotations

import os
import time

from holdover.continuity import marks
from holdover.store.repository import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.threads import Thread

_LOG_READ = 200_000  # bytes
_SAME_TURN = 60  # seconds from the last answer to the hook that ends its turn
AFTERMATH = 2.0  # seconds; an event is dated when it begins, and its effects come after


def note_stop(thread: Thread, checkout: Checkout) -> None:
    """Remember the commit and branch at the end of a turn, since a killed host says no more."""
    now = time.time()
    marks.write_mark(thread, marks.STOPPED, f"{now} {commit_at(checkout, now)} {checkout.branch}")


def where_it_stopped(thread: Thread) -> tuple[float, str, str]:
    """The time, commit and branch of a session's last activity."""
    when, commit, branch = (marks.read_mark(thread, marks.STOPPED) or "0  ").split(" ", 2)
    if 0 <= float(when) - thread.updated < _SAME_TURN:
        return float(when), commit, branch
    is_here = os.path.isdir(thread.root)
    commit = commit_at(Checkout(thread.root), thread.updated + AFTERMATH) if is_here else ""
    return thread.updated, commit, thread.branch.removesuffix("HEAD") or branch


def commit_at(checkout: Checkout, when: float) -> str:
    """The commit that was checked out at a time, or '' if that is not known."""
    if not checkout.git_dir:
        return ""
    try:
        with open(os.path.join(checkout.git_dir, "logs", "HEAD"), "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _LOG_READ))
            moves = file.read().splitlines()
    except OSError:  # no commit yet, or a repository that keeps no such log
        return checkout.git("rev-list", "-1", f"--before={int(when)}", "HEAD", timeout=0.2).strip()
    for move in reversed(moves):
        fields = move.partition(b"\t")[0].decode(errors="replace").split()
        if len(fields) > 4 and fields[-2].isdecimal() and int(fields[-2]) <= when:
            return fields[1]
    return ""
