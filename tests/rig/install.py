"""Installs the pinned hosts once, in a cache that all checkouts share.

`python -m tests.rig.install` does it ahead of the tests. HOLDOVER_TEST_HOSTS moves the cache.
"""

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

MANIFEST = Path(__file__).with_name("package.json")
# Read on import: by the time a test runs, its fixtures have moved HOME and scrubbed the rest.
NPM_ENVIRONMENT = dict(os.environ)
CACHE = Path(os.environ.get("HOLDOVER_TEST_HOSTS") or Path.home() / ".cache/holdover-test-hosts")
NODE, NPM = shutil.which("node"), shutil.which("npm")
# These two link their native binary into place. No other package's script is needed.
SET_UP_SCRIPTS = ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"]


def require(found, what):
    """Skip the test for want of a tool, or fail it in CI, where nothing may skip."""
    if found:
        return
    if NPM_ENVIRONMENT.get("CI", "").lower() in ("true", "1"):
        pytest.fail(f"{what} is missing, and the real hosts must run in CI", pytrace=False)
    pytest.skip(f"{what} is missing, so the real hosts cannot run")


def program(name):
    """The path of a host's executable, installed on first use."""
    require(NODE and NPM, "Node.js with npm")
    return str(install() / "node_modules" / ".bin" / name)


def install():
    """The folder that holds the pinned hosts."""
    folder = CACHE / hashlib.sha256(MANIFEST.read_bytes()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            shutil.copy(MANIFEST, folder)
            _run([NPM, "install", "--ignore-scripts", "--no-audit", "--no-fund"], folder)
            for script in SET_UP_SCRIPTS:
                # The scripts start the host to check it, so they get a home of their own.
                _run([NODE, f"node_modules/{script}"], folder, HOME=str(folder / "home"))
            (folder / "complete").touch()
    return folder


def _run(command, folder, **variables):
    base = {"PATH": NPM_ENVIRONMENT["PATH"]} if variables else NPM_ENVIRONMENT
    subprocess.run(command, cwd=folder, env=base | variables, check=True)


if __name__ == "__main__":
    if not (NODE and NPM):
        raise SystemExit("Node.js with npm is missing; install it to run the real hosts")
    print(install())
