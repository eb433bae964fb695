"""Serving the page on loopback, in the foreground."""

import contextlib
import errno
import gc
import os
import socket
import sys
import threading
import webbrowser

import uvicorn

from holdover.store.errors import HoldoverError
from holdover.web.auth import LOOPBACK, Gate
from holdover.web.request import Site
from holdover.web.routes import build_routes

_READ_ONLY = "It is read-only: to make changes, the user starts it in a terminal, or with --yes."


def serve(folder: str, port: int, *, may_change: bool, open_browser: bool) -> None:
    """Print the page's address, and answer requests until interrupted."""
    with _listen(port) as listener:
        routes = build_routes(Site(os.path.abspath(folder), may_change))
        gate = Gate(routes, listener.getsockname()[1])
        print(gate.address)
        print("Keep this address to yourself. Ctrl+C stops the page.", flush=may_change)
        if not may_change:
            print(_READ_ONLY, flush=True)
        if open_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[gate.ticket()], daemon=True).start()
        config = uvicorn.Config(
            gate, log_level="error", access_log=False, lifespan="off", ws="none",
            server_header=False, proxy_headers=False, timeout_graceful_shutdown=2,
        )  # fmt: skip
        gc.freeze()  # or a page now and then waits for a sweep of all the loaded code
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be opened ({error})"
        raise HoldoverError(f"Port {port} {cause}; give another, or leave out --port") from error
    # Else a reply's body waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _has_screen() -> bool:
    """Without one, `webbrowser` may start a text browser that takes over the terminal."""
    is_desktop = sys.platform in ("win32", "darwin")
    return is_desktop or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))
