"""A network with nothing but loopback, shared by a host and its stub model.

A small process holds the namespace open and hands back a socket that listens inside it. So the
stub runs in the test's own process, and the host can reach nothing else.
"""

import fcntl
import functools
import os
import shutil
import socket
import struct
import subprocess
import sys

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


class Network:
    """`listener` is the stub's socket, and `enter` goes before a command that may reach it."""

    def __init__(self):
        self.enter, self._holder = [], None
        if not can_isolate():
            self.listener = socket.create_server(("127.0.0.1", 0))
            return
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                self._holder = subprocess.Popen(
                    [*_unshare(), sys.executable, "-I", __file__, str(theirs.fileno())],
                    stdin=subprocess.PIPE,
                    pass_fds=[theirs.fileno()],
                )
            self.listener = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
        as_user = ["--user", "--preserve-credentials"] if os.geteuid() else []
        self.enter = [shutil.which("nsenter"), f"--target={self._holder.pid}", "--net", *as_user]

    def close(self):
        """Let the namespace go."""
        self.listener.close()
        if self._holder:
            self._holder.communicate()


@functools.cache
def can_isolate():
    """Whether this system lets us make a network namespace."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        return False
    return subprocess.run([*_unshare(), "true"], capture_output=True, check=False).returncode == 0


def _unshare():
    return ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]


def _hold(channel):
    with socket.socket() as probe:
        fcntl.ioctl(probe, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.send_fds(channel, [b"."], [listener.fileno()])
    sys.stdin.read()


if __name__ == "__main__":
    _hold(socket.socket(fileno=int(sys.argv[1])))
