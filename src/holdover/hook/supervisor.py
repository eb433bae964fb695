"""Keeping one warm helper running for as long as an MCP server does.

A file lock allows one helper for each home; other sessions' servers stand by and take over. A
helper that was killed is started again, twice at most.
"""

import subprocess
import sys
import threading
from pathlib import Path

from filelock import FileLock

from holdover.hook import client
from holdover.journal.log import log
from holdover.journal.pauses import is_disabled
from holdover.store.files import make_private_folder
from holdover.store.workspace import default_home

# The package comes before `site`'s folders, so that the helper runs the same one as this process.
_BOOT = (
    "import site, sys; sys.path.append(sys.argv[1]); site.main(); "
    "from holdover.hook.helper import serve; serve()"
)
_MOST_STARTS = 3
_STANDBY_POLL = 1.0  # seconds


def keep_helper_running() -> None:
    """Start the helper, or stand by to take over from the server that runs it now."""
    if sys.platform != "win32" and not is_disabled():
        threading.Thread(target=_supervise, args=(default_home(),), daemon=True).start()


def _supervise(home: str) -> None:
    folder = Path(home, client.FOLDER)
    command = [
        sys.executable,
        "-I",
        "-S",
        "-X",
        "utf8",
        "-c",
        _BOOT,
        str(Path(__file__).parents[2]),
    ]
    try:
        make_private_folder(str(folder))
        if not client.is_private(str(folder)):
            raise PermissionError(f"{folder} is open to other users")
        with FileLock(folder / f"{client.socket_name()}.lock").acquire(poll_interval=_STANDBY_POLL):
            for _ in range(_MOST_STARTS):
                # The pipe closes when this process ends, however it ends.
                with subprocess.Popen(
                    command, cwd=folder, start_new_session=True,
                    stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                ) as helper:  # fmt: skip
                    helper.wait()
        log(home, "note", "The warm helper keeps ending, so hooks run cold")
    except OSError as error:
        if Path(home).exists():  # a log would bring back a home that the user has deleted
            log(home, "note", f"Hooks run cold, since the warm helper cannot start: {error}")
