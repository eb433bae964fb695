"""Retention: expiring old tool output, unused automatic memories and past sessions' files."""

import os
import time
from collections.abc import Callable

from holdover.hook_context import HookContext, Notice, Results
from holdover.journal.table import expire_outputs
from holdover.memory.edit import retire
from holdover.memory.from_tool_calls import demote_guesses
from holdover.memory.model import EXPIRED, HOLDOVER
from holdover.memory.table import select
from holdover.pitfalls.detection import record_failures
from holdover.pitfalls.table import expire_failures
from holdover.store import settings
from holdover.store.config import Count
from holdover.store.errors import Finding
from holdover.store.files import names_in, remove, save_state, size_of
from holdover.store.workspace import Workspace
from holdover.text.dates import DAY

_SESSION_FILE_DAYS, _CALL_NOTE_DAYS = 30, 1
_BATCH = 500  # rows, or pages
_EXPIRED = """state = 'live' AND by = 'holdover' AND author = '' AND NOT pinned AND NOT shared AND (
    utility <= 0 AND max(updated, used) < ? OR type = 'OPEN_THREAD' AND max(at, used) < ?
) AND id NOT IN (SELECT memory FROM lessons)"""
_HOOK_SECONDS = 0.1
_LARGE = 1_000_000_000  # bytes of one project
_CURE = "Lower retention.tool_output_days and run `holdover index`, or purge old sessions."


def withdraw_guesses(ctx: HookContext) -> None:
    """See that no guessed fix is offered, whether an upgrade or an import brought it."""
    demote_guesses(ctx.workspace)


def tidy_daily(ctx: HookContext) -> Results:
    """Once a day: tidy a little, and warn of a project that has grown large."""
    workspace = ctx.workspace
    stamp = os.path.join(workspace.project_folder, "tidied")
    is_done = os.path.exists(stamp) and abs(time.time() - os.path.getmtime(stamp)) < DAY
    if is_done or ctx.is_preview:
        return
    sweep = Sweep(workspace, min(_HOOK_SECONDS, ctx.time_left() / 3))
    sweep.run()
    if sweep.in_time():  # otherwise the next session goes on with it
        save_state(stamp, time.time())
        for finding in doctor(workspace):
            yield Notice(f"Holdover: {finding.detail}. {finding.cure}")


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Let go of all that has expired."""
    progress("Tidying")
    demote_guesses(workspace)
    return Sweep(workspace, float("inf")).run()


def doctor(workspace: Workspace) -> list[Finding]:
    """A warning, if the project has grown large."""
    size = size_of(workspace.project_folder)
    detail = f"this project's data takes {size / 1e9:.1f} GB"
    return [Finding("Disk", detail, _CURE)] if size >= _LARGE else []


class Sweep:
    """One pass, in small transactions. It stops when its time is up, and loses nothing by that."""

    def __init__(self, workspace: Workspace, seconds: float) -> None:
        self.workspace, self.deadline = workspace, time.monotonic() + seconds

    def in_time(self) -> bool:
        """Whether there is time left."""
        return time.monotonic() < self.deadline

    def run(self) -> dict[str, int]:
        """Sweep, and count what expired."""
        counts = {"expired_memories": self._memories(), "expired_outputs": self._outputs()}
        expire_failures(self.workspace.db, self._cutoff(settings.RETENTION_MEMORY_DAYS))
        self._session_files()
        for db in self.workspace.databases():
            free = db.execute("PRAGMA freelist_count").fetchone()[0]
            for _ in range(0, free, _BATCH):
                if self.in_time():
                    db.executescript(f"PRAGMA incremental_vacuum({_BATCH})")
        return counts

    def _cutoff(self, setting: Count) -> float:
        days = setting.of(self.workspace.config)
        return time.time() - days * DAY if days else 0.0

    def _memories(self) -> int:
        cutoffs = (
            self._cutoff(settings.RETENTION_MEMORY_DAYS),
            self._cutoff(settings.RETENTION_OPEN_THREAD_DAYS),
        )
        count = 0
        while self.in_time() and (due := select(self.workspace, f"{_EXPIRED} LIMIT 20", *cutoffs)):
            for memory in due:
                retire(self.workspace, memory, EXPIRED, HOLDOVER)
            count += len(due)
        return count

    def _outputs(self) -> int:
        if not record_failures(self.workspace, self.deadline - time.monotonic()):
            return 0  # pitfalls are read from the output, so it stays until that is done
        count, cutoff = 0, self._cutoff(settings.RETENTION_TOOL_OUTPUT_DAYS)
        while self.in_time() and (done := expire_outputs(self.workspace.db, cutoff, _BATCH)):
            count += done
        return count

    def _session_files(self) -> None:
        folder = os.path.join(self.workspace.home, "sessions")
        for name in names_in(folder):
            if not self.in_time():
                return
            days = _CALL_NOTE_DAYS if name.startswith("call-") else _SESSION_FILE_DAYS
            path = os.path.join(folder, name)
            try:
                if os.path.getmtime(path) < time.time() - days * DAY:
                    remove(path)
            except OSError:  # another session's sweep was quicker
                continue
