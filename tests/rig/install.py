"""Installs the pinned hosts, and what they run on, in a cache that all checkouts share.

`python -m tests.rig.install` does it ahead of the tests. HOLDOVER_TEST_HOSTS moves the cache.
"""

import functools
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock


class Package(NamedTuple):
    """A host on npm. Its version is in `package.json`."""

    name: str
    command: str
    set_up: str = ""  # a script that links its native binary into place; no other script is run


PACKAGES = {
    "claude": Package("@anthropic-ai/claude-code", "claude", "install.cjs"),
    "codex": Package("@openai/codex", "codex"),
    "copilot": Package("@github/copilot", "copilot"),
    "gemini": Package("@google/gemini-cli", "gemini"),
    "openclaw": Package("openclaw", "openclaw", "scripts/postinstall-bundled-plugins.mjs"),
    "opencode": Package("opencode-ai", "opencode", "postinstall.mjs"),
    "opencode2": Package("@opencode/cli", "opencode", "postinstall.mjs"),
    "pi": Package("@earendil-works/pi-coding-agent", "pi"),
}
VERSIONS = json.loads(Path(__file__).with_name("package.json").read_bytes())["dependencies"]
NODE_VERSION = 24
# Read on import: by the time a test runs, its fixtures have moved HOME and scrubbed the rest.
ENVIRONMENT = dict(os.environ)
CACHE = Path(os.environ.get("HOLDOVER_TEST_HOSTS") or Path.home() / ".cache/holdover-test-hosts")


def require(found, what):
    """Skip the test for want of a tool, or fail it in CI, where nothing may skip."""
    if found:
        return
    if ENVIRONMENT.get("CI", "").lower() in ("true", "1"):
        pytest.fail(f"{what} is missing, and the real hosts must run in CI", pytrace=False)
    pytest.skip(f"{what} is missing, so the real hosts cannot run")


def program(name):
    """The path of a host's executable, installed on first use."""
    package = PACKAGES[name]
    version, path = VERSIONS[package.name], os.pathsep.join([node_folder(), ENVIRONMENT["PATH"]])

    def install(folder):
        flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"]
        _run(["npm", "install", *flags, f"{package.name}@{version}"], ENVIRONMENT | {"PATH": path})
        if package.set_up:
            # The script starts the host to check it, so it gets a home of its own.
            script = folder / "node_modules" / package.name / package.set_up
            _run(["node", script], {"PATH": path, "HOME": str(folder / "home")}, folder)

    return str(_cached(f"{name}-{version}", install) / "node_modules" / ".bin" / package.command)


@functools.cache
def node_folder():
    """The folder of a Node.js that is new enough for every host."""
    if (node := _which("node")) and _which("npm"):
        version = subprocess.check_output([node, "--version"], text=True)
        if int(version.lstrip("v").partition(".")[0]) >= NODE_VERSION:
            return os.path.dirname(node)
    return str(_from_conda_forge(f"nodejs={NODE_VERSION}"))


def powershell():
    """The path of PowerShell."""
    return _which("pwsh") or str(_from_conda_forge("powershell=7") / "pwsh")


def _from_conda_forge(package):
    def install(folder):
        require(_which("micromamba"), f"{package}, or micromamba to install it,")
        flags = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]
        _run(["micromamba", "create", *flags, "--prefix", folder, package], ENVIRONMENT)

    return _cached(package.replace("=", "-"), install) / "bin"


def _cached(name, install):
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / f"{name}.lock"):
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder)
            (folder / "complete").touch()
    return folder


def _which(name):
    return shutil.which(name, path=ENVIRONMENT["PATH"])


def _run(command, env, folder=CACHE):
    subprocess.run(command, cwd=folder, env=env, check=True)


if __name__ == "__main__":
    node_folder()
    with ThreadPoolExecutor(len(PACKAGES) + 1) as pool:
        jobs = [pool.submit(powershell), *(pool.submit(program, name) for name in PACKAGES)]
    print(*(job.result() for job in jobs), sep="\n")
