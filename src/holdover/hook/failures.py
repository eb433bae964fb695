"""A hook's failure goes to the log every time, and to the user once a session.

The user hears of every gate that runs out of time, because its call goes ahead unchecked.
"""

import os
import sqlite3
import time

from holdover.hook_context import HookTimeout
from holdover.hosts.hook_events import EventType, HookEvent
from holdover.journal.log import log
from holdover.journal.redaction import redact
from holdover.store.errors import DISK_FULL, HoldoverError, is_disk_full
from holdover.store.files import make_private_folder
from holdover.store.ids import stable_id

MISSED_RULE = "Holdover ran out of time, and may have missed a rule."
_EXPECTED = (HoldoverError, sqlite3.Error, OSError, ValueError)
# A notice at these events may never be shown, and a session gets only one.
_UNSEEN = (EventType.COMPACTING, EventType.END, EventType.REPORT)


def report(home: str, hook_event: HookEvent | None, error: BaseException) -> str:
    """Log a failure, and return the notice for the user; '' if they have had it."""
    cause = str(error) if isinstance(error, _EXPECTED) else repr(error)
    cause = DISK_FULL if is_disk_full(error) else cause
    entry = f"The {hook_event.type} hook failed" if hook_event else "A hook's input was skipped"
    log(home, "error", f"{entry}: {cause[:1000]}{_trace(error)}")
    if hook_event and hook_event.type in _UNSEEN:
        return ""
    if hook_event and hook_event.type == EventType.TOOL and isinstance(error, HookTimeout):
        return MISSED_RULE
    audience = hook_event.session if hook_event else time.strftime("%Y-%m-%d")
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
        import tempfile  # slow to import, and hardly ever needed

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
