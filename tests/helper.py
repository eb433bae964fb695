"""A real `holdover mcp` in a sandbox, for the warm helper that it starts."""

import re
import socket
import subprocess
import sys
import time
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

_OURS = re.compile(r"-m\0holdover\0|from holdover\.")


def wait_for(condition, seconds=30):
    """The condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < give_up, "it did not happen in time"
        time.sleep(0.02)
    return value


def processes_of(sandbox, pattern=_OURS):
    """The command line of each live process, by default Holdover's, with the sandbox's home."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            if f"HOME={sandbox.home}".encode() in (folder / "environ").read_bytes().split(b"\0"):
                found[int(folder.name)] = (folder / "cmdline").read_text(encoding="utf-8")
        except OSError:  # it has ended, or is another user's
            continue
    return {pid: command for pid, command in found.items() if re.search(pattern, command)}


def helpers_of(sandbox):
    """The ids of the helpers and their workers."""
    return sorted(pid for pid, command in processes_of(sandbox).items() if "hook.helper" in command)


def is_listening(sandbox):
    """Whether a helper accepts calls."""
    for path in sandbox.data.glob("run/hook-*"):
        with socket.socket(socket.AF_UNIX) as probe, chdir(path.parent):
            if probe.connect_ex(path.name) == 0:
                with suppress(OSError):
                    if probe.recv(32):
                        return True
    return False


def warmth(sandbox):
    """The event, and `warm` or `cold`, of each hook call so far."""
    lines = (sandbox.data / "logs" / "hook-times.log").read_text(encoding="utf-8").splitlines()
    return [tuple(line.split("\t")[2::2]) for line in lines]


@contextmanager
def mcp_server(sandbox, env=None):
    """Yields the server's process once a helper listens."""
    with subprocess.Popen(
        [sys.executable, "-m", "holdover", "mcp"], cwd=sandbox.project,
        env=sandbox.env | (env or {}), stdin=subprocess.PIPE, stdout=subprocess.PIPE,
    ) as server:  # fmt: skip
        try:
            wait_for(lambda: is_listening(sandbox))
            yield server
        finally:
            server.kill()
