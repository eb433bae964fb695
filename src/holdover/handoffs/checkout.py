"""Git and process state around a handoff: its commit, later changes, whether its host runs."""

import os
import sys
import time
from typing import NamedTuple

from holdover.handoffs.model import StoredHandoff
from holdover.journal import marks
from holdover.journal.threads import Thread
from holdover.packing.items import clip
from holdover.session.state import WorkingState
from holdover.store.repository import Checkout

if sys.platform == "win32":
    import ctypes

_MOST_COMMITS = 5
_MOST_FILES = 12
_TIMEOUT = 0.25  # seconds for each git command
_LOG_READ = 200_000  # bytes
_SAME_TURN = 60  # seconds from the last answer to the hook that ends its turn
_EFFECT_DELAY = 2.0  # seconds; an event is dated when it begins, and its effects come after
_QUIET_LONG_ENOUGH = 30 * 60  # seconds after which a host that names no process counts as gone
_LOWEST = 2 if sys.platform == "win32" else 1  # Git's shell calls any Windows parent process 1


class Stop(NamedTuple):
    """When and where a session was last active."""

    at: float
    commit: str
    branch: str


def changes_since(
    record: StoredHandoff, checkout: Checkout, state: WorkingState | None
) -> list[str]:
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
        listed = checkout.git("diff", "--name-only", "-z", *span, "--", timeout=_TIMEOUT)
        files += [name for name in listed.split("\0") if name and not name.startswith(".holdover/")]
    if files := list(dict.fromkeys(files)):
        lines.append(f"Files that differ: {_some(files, _MOST_FILES, ', ')}")
    return lines


def note_stop(thread: Thread, checkout: Checkout) -> None:
    """Remember the commit and branch at the end of a turn, since a killed host says no more."""
    now = time.time()
    marks.write_mark(thread, marks.STOPPED, f"{now} {commit_at(checkout, now)} {checkout.branch}")


def where_it_stopped(thread: Thread) -> Stop:
    """The time, commit and branch of a session's last activity."""
    when, commit, branch = (marks.read_mark(thread, marks.STOPPED) or "0  ").split(" ", 2)
    if 0 <= float(when) - thread.updated < _SAME_TURN:
        return Stop(float(when), commit, branch)
    is_here = os.path.isdir(thread.root)
    commit = commit_at(Checkout(thread.root), thread.updated + _EFFECT_DELAY) if is_here else ""
    return Stop(thread.updated, commit, thread.branch.removesuffix("HEAD") or branch)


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


def is_running(thread: Thread) -> bool | None:
    """True for a session that is open in some host, and None where there is no telling."""
    if thread.ended is not None:
        return False
    if not thread.process.isdecimal() or not _LOWEST <= int(thread.process) < 1 << 31:
        return None if time.time() - thread.updated < _QUIET_LONG_ENOUGH else False
    process = int(thread.process)
    return _exists(process) and not _is_successor(process, _last_seen(thread))


def _commits(checkout: Checkout, commit: str) -> list[str]:
    log = checkout.git(
        "log", "--no-show-signature", "--left-right", "--format=%m%h %s", "-200",
        f"{commit}...HEAD", "--", timeout=_TIMEOUT,
    ).splitlines()  # fmt: skip
    new = [clip(line[1:], 70) for line in log if line.startswith(">")]
    lines = [f"New commits: {_some(new, _MOST_COMMITS, '; ')}"] if new else []
    if not log or len(new) < len(log):
        lines.append(f"Its commit {commit[:7]} was not found in this branch's history.")
    return lines


def _written_since(state: WorkingState, at: float) -> list[str]:
    """The session's files that were touched after it. Its last edit may have been cut short."""
    since = at if state.is_answered else at + _EFFECT_DELAY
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


def _exists(process: int) -> bool:
    if sys.platform == "win32":  # there, signal 0 is Ctrl-C
        kernel, synchronize, still_waiting = ctypes.windll.kernel32, 0x100000, 0x102
        handle = kernel.OpenProcess(synchronize, False, process)
        is_alive = bool(handle) and kernel.WaitForSingleObject(handle, 0) == still_waiting
        kernel.CloseHandle(handle)
        return is_alive
    try:
        os.kill(process, 0)
    except OSError:  # gone, or another user's and so not this user's host
        return False
    return True


def _is_successor(process: int, last_active: float) -> bool:
    """Whether the number now stands for a zombie or a later process. Only Linux tells cheaply."""
    if sys.platform != "linux":
        return False
    try:
        with open(f"/proc/{process}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
        with open("/proc/uptime", "rb") as file:
            booted = time.time() - float(file.read().split()[0])
        started = booted + int(fields[19]) / os.sysconf("SC_CLK_TCK")
    except (OSError, ValueError, IndexError):
        return False
    return fields[0] == b"Z" or started > last_active + 60


def _last_seen(thread: Thread) -> float:
    """An old session that was opened again may have said nothing new yet."""
    return max(thread.updated, float(marks.read_mark(thread, marks.OPENED) or 0))
