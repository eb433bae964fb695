"""The hosts that Holdover knows."""

from __future__ import annotations

import sys

from holdover.hosts.base import Host
from holdover.store.errors import HoldoverError

# Each name, and the folder whose `host` module has a `HOST`.
HOSTS = {
    "claude-code": "claude_code",
    "codex": "codex",
    "gemini": "gemini",
    "opencode": "opencode",
    "pi": "pi",
}


def load_host(name: str) -> Host:
    """A host by its name. Only that host's code is imported."""
    if name not in HOSTS:
        raise HoldoverError(f"Unknown host {name!r}; choose from {', '.join(HOSTS)}")
    module = f"holdover.hosts.{HOSTS[name]}.host"
    __import__(module)
    host: Host = sys.modules[module].HOST
    return host


def all_hosts() -> list[Host]:
    """Every host."""
    return [load_host(name) for name in HOSTS]
