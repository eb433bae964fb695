"""The warm helper: a process that has the hook code loaded, and forks a worker for each call.

A fork keeps alarms, fresh SQLite connections and crash isolation as they are in a cold hook.
`holdover mcp` starts it (see `supervisor.py`), and it ends when its standard input closes.

The socket is named by installation, Python and root file system, in a folder that no other user may
own or enter. If a loaded source file has changed, the call runs cold and the helper restarts.
"""

import gc
import marshal
import os
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from holdover.hook import client
from holdover.hook.main import answer
from holdover.hosts.hook_events import EventType
from holdover.hosts.registry import all_hosts
from holdover.journal.redaction import redact
from holdover.pipeline.run import handlers_for
from holdover.store.database import exercise_sqlite

_UPGRADED = b"u"
_LOADED_ON_DEMAND = ("subprocess", "tree_sitter", "tree_sitter_bash")  # a worker need not wait


def serve() -> None:
    """Answer hooks on the socket in the working folder, until the parent is gone."""
    for name in _LOADED_ON_DEMAND:
        import_module(name)
    redact("login: password = example1")  # loads and compiles what it needs
    all_hosts()
    for event_type in EventType:
        handlers_for(event_type)
    modules = [module for name, module in sys.modules.items() if name.startswith("holdover")]
    sources = [module.__file__ for module in modules if module.__file__]
    version = _version(sources)
    gc.disable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # the system reaps the workers
    path = Path(client.socket_name())
    path.unlink(missing_ok=True)
    with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
        while True:
            # The next worker is forked before its call comes. It closes the pipe once it has one.
            outcome, report = os.pipe()
            if os.fork() == 0:
                _work(listener, report, lambda: _version(sources) == version)
            os.close(report)
            if not _wait_for(outcome):
                break
            if os.read(outcome, 1) == _UPGRADED:
                os.execv(sys.executable, sys.orig_argv)
            os.close(outcome)
    path.unlink(missing_ok=True)


def _version(sources: list[str]) -> list[int]:
    try:
        return [os.stat(source).st_ctime_ns for source in sources]
    except OSError:
        return []


def _wait_for(source: int | socket.socket) -> bool:
    """Wait until there is something to read; False if the parent is gone first."""
    return sys.stdin not in select.select([sys.stdin, source], [], [])[0]


def _work(listener: socket.socket, report: int, is_current: Callable[[], bool]) -> NoReturn:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        if not select.select([listener], [], [], 0)[0]:  # in a burst, calls would queue behind it
            _prefault()
        if _wait_for(listener):
            connection, _ = listener.accept()
            listener.close()
            if is_current():
                os.close(report)
                _answer(connection)
            else:  # this call runs cold, and the helper loads the new code
                os.write(report, _UPGRADED)
    finally:
        os._exit(0)


def _prefault() -> None:
    """Take the page faults that follow a fork now, while nobody waits for an answer."""
    gc.get_referents(*gc.get_objects())  # counting a reference writes to the object's page
    exercise_sqlite()


def _answer(connection: socket.socket) -> None:
    with connection:
        connection.settimeout(client.PAYLOAD_SECONDS + 1)
        connection.sendall(str(os.getpid()).encode())
        fields, folder, environment = marshal.loads(client.receive(connection))
        call = client.Call([])
        vars(call).update(fields)
        os.chdir(folder)
        os.environb.clear()
        os.environb.update(environment)
        time.tzset()
        connection.sendall(marshal.dumps(answer(call, warm=True)))
