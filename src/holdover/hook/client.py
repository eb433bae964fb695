"""A hook's client for the warm helper.

It imports only built-in modules: `os`, `socket` and `signal` would double a warm hook's time.

It sends nothing before the helper's greeting, and runs the call cold after 0.25 s without one. A
worker that hangs is ended at 5 s and the call runs cold. The call's id keeps its events from being
recorded twice, but text may be given twice.
"""

import marshal
import sys
import time

if sys.platform != "win32":
    import _signal  # type: ignore[import-not-found]
    import _socket
    import posix

FOLDER = "run"  # in the home
PAYLOAD_SECONDS = 3  # a host that died may never close the pipe
_LARGEST_PAYLOAD = 1_000_000  # a larger one takes longer to read than Python takes to start
_GREETING_SECONDS = 0.25
_REPLY_SECONDS = 5.0  # half of what hosts allow, so that a cold answer is still in time


class Call:
    """One run of `holdover hook`."""

    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self.began = time.monotonic() - time.process_time()
        self.payload = b""  # as much of the input as has been read
        self.seconds_to_read: float = PAYLOAD_SECONDS
        self.id = ""  # set once the helper may have seen it, so that it is recorded only once


def socket_name() -> str:
    """Each installation, Python and container has its own helper."""
    root = posix.stat("/")
    identity = f"{__file__} {sys.hexversion} {root.st_dev} {root.st_ino}"
    return f"hook-{int.from_bytes(identity.encode(errors='replace')) % 0xFFFFFFFFFFC5:x}"


def is_private(folder: str) -> bool:
    """Whether only this user can enter a folder."""
    status = posix.stat(folder)
    return status.st_uid == posix.geteuid() and not status.st_mode & 0o077


def answer_warm(call: Call) -> None:
    """Print the helper's reply and exit. Returns if no helper answers."""
    if sys.platform == "win32":
        return
    try:
        reply = _ask(call)
    except (OSError, EOFError, ValueError):
        return
    try:
        sys.stdout.buffer.write(reply)
        sys.stdout.buffer.flush()
    finally:
        posix._exit(0)


def receive(connection: "_socket.socket") -> bytes:
    """All that the other side sends."""
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def _ask(call: Call) -> bytes:
    folder = posix.getcwd()
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(_GREETING_SECONDS)
        _connect(connection, folder)
        _read_payload(call)
        # Nothing is sent before the greeting, so a stalled helper cannot act on it later.
        worker = int(connection.recv(32))
        call.id = f"{time.time_ns()}-{posix.getpid()}"
        try:
            connection.settimeout(_REPLY_SECONDS)
            connection.sendall(marshal.dumps((vars(call), folder, posix.environ)))
            connection.shutdown(_socket.SHUT_WR)
            reply: bytes = marshal.loads(receive(connection))
        except TimeoutError:
            posix.kill(worker, _signal.SIGKILL)  # it may hold the database's lock
            raise
        return reply
    finally:
        connection.close()


def _connect(connection: "_socket.socket", folder: str) -> None:
    home = posix.environ.get(b"HOLDOVER_HOME") or posix.environ.get(b"HOME", b"") + b"/.holdover"
    posix.chdir(home + b"/" + FOLDER.encode())  # a socket's whole path may have only 104 bytes
    try:
        if not is_private("."):
            raise PermissionError
        connection.connect(socket_name())
    finally:
        posix.chdir(folder)


def _read_payload(call: Call) -> None:
    _signal.signal(_signal.SIGALRM, _raise_timeout)
    _signal.alarm(PAYLOAD_SECONDS)
    try:
        while chunk := posix.read(0, 1 << 16):
            call.payload += chunk
            if len(call.payload) > _LARGEST_PAYLOAD:
                raise ValueError
    except TimeoutError:
        call.seconds_to_read = 0.1  # the cold hook need not wait as long again
        raise
    finally:
        _signal.alarm(0)


def _raise_timeout(*_: object) -> None:
    raise TimeoutError
