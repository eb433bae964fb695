"""A hook's failure goes to the log every time, and to the user once a session."""

from __future__ import annotations

import os
import sqlite3
import time

from holdover.hosts.signals import COMPACTING, END, REPORT, Signal
from holdover.journal.log import log
from holdover.journal.redaction import redact
from holdover.store.errors import DISK_FULL, HoldoverError, is_disk_full
from holdover.store.files import make_private_folder
from holdover.store.ids import stable_id

_EXPECTED = (HoldoverError, sqlite3.Error, OSError, ValueError)
_UNSEEN = (COMPACTING, END, REPORT)  # a notice here may never be shown, and it is the only one


def report(home: str, signal: Signal | None, error: BaseException) -> str:
    """Log a failure, and return the notice for the user; '' if they have had it."""
    cause = str(error) if isinstance(error, _EXPECTED) else repr(error)
    cause = DISK_FULL if is_disk_full(error) else cause
    entry = f"The {signal.occasion} hook failed" if signal else "A hook's input was skipped"
    log(home, "error", f"{entry}: {cause[:1000]}{_trace(error)}")
    if signal and signal.occasion in _UNSEEN:
        return ""
    audience = signal.session if signal else time.strftime("%Y-%m-%d")
    if not _is_first_warning(home, audience):
        return ""
    return f"Holdover hit a problem: {redact(cause)[:200]}. Run `holdover doctor`."


def _trace(error: BaseException) -> str:
    lines, trace = [], error.__traceback__
    while trace and not isinstance(error, HoldoverError):
        lines.append(f"\n{trace.tb_frame.f_code.co_filename}:{trace.tb_lineno}")
        trace = trace.tb_next
    return "".join(lines[-6:])


def _is_first_warning(home: str, audience: str) -> bool:
    name = f"holdover-warned-{stable_id(home, audience)}"
    try:
        return _create_marker(os.path.join(home, "sessions"), name)
    except OSError:  # the fault may be that the home cannot be written
        import tempfile

        try:
            return _create_marker(tempfile.gettempdir(), name)
        except OSError:
            return True


def _create_marker(folder: str, name: str) -> bool:
    make_private_folder(folder)
    try:
        os.close(os.open(os.path.join(folder, name), os.O_CREAT | os.O_EXCL, 0o600))
    except FileExistsError:
        return False
    return True
