"""Whether the host of a session is still running."""

from __future__ import annotations

import os
import sys
import time

from holdover.continuity import marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.journal.threads import Thread

_QUIET_LONG_ENOUGH = 30 * 60  # seconds after which a host that names no process counts as gone
_LOWEST = 2 if sys.platform == "win32" else 1  # Git's shell calls any Windows parent process 1


def is_running(thread: Thread) -> bool | None:
    """True for a session that is open in some host, and None where there is no telling."""
    if thread.ended is not None:
        return False
    if not thread.process.isdecimal() or not _LOWEST <= int(thread.process) < 1 << 31:
        return None if time.time() - thread.updated < _QUIET_LONG_ENOUGH else False
    process = int(thread.process)
    return _exists(process) and not _is_successor(process, _last_seen(thread))


def _exists(process: int) -> bool:
    if sys.platform == "win32":  # there, signal 0 is Ctrl-C
        import ctypes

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
