"""Running `holdover ui`, and the system's Chromium to look at it."""

import http.client
import shutil
import signal
import subprocess
import sys
from contextlib import closing, contextmanager
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from tests.sandbox import allow_interrupt

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


class Served:
    def __init__(self, address):
        self.address, parts = address, urlsplit(address)
        self.origin, self.port, self.base = f"http://{parts.netloc}", parts.port, parts.path

    def fetch(self, path="", form=None, **headers):
        """A path that starts with a slash lacks the token. A header that is None is not sent."""
        headers = ({"Origin": self.origin} if form else {}) | headers
        sent = {name.replace("_", "-"): value for name, value in headers.items() if value}
        target = path if path.startswith("/") else self.base + path
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("POST" if form else "GET", target, form and urlencode(form), sent)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())


@contextmanager
def serving(sandbox, *options, env=None):
    """The page of a sandbox's project. Ctrl+C must end it cleanly."""
    with subprocess.Popen(
        [sys.executable, "-m", "holdover", "ui", *options], cwd=sandbox.project,
        env=sandbox.env | (env or {}), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
        encoding="utf-8", preexec_fn=allow_interrupt,
    ) as process:  # fmt: skip
        try:
            yield Served(process.stdout.readline().strip())
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 0
        finally:
            process.kill()


@contextmanager
def chromium(sandbox):
    from playwright.sync_api import sync_playwright

    # Chromium's socket in TMPDIR must have a short path.
    env = {name: value for name, value in sandbox.env.items() if name != "TMPDIR"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE, env=env)
        with closing(browser):
            yield browser
