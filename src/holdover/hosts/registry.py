"""The registry of hosts, and what their agents' shells tell of them."""

import os
from importlib import import_module

from holdover.hosts.base import Host
from holdover.store.errors import HoldoverError

# Each name, and the folder whose `host` module has a `HOST`, and `install` an `INSTALLER`.
HOSTS = {
    "claude-code": "claude_code",
    "codex": "codex",
    "gemini": "gemini",
    "opencode": "opencode",
    "openclaw": "openclaw",  # before pi, which would take its files for its own
    "pi": "pi",
    "copilot": "copilot",
    "cursor": "cursor",
}


def load_host(name: str) -> Host:
    """A host by its name. Only that host's code is imported."""
    if name not in HOSTS:
        raise HoldoverError(f"Unknown host {name!r}; choose from {', '.join(HOSTS)}")
    host: Host = import_module(f"holdover.hosts.{HOSTS[name]}.host").HOST
    return host


def all_hosts() -> list[Host]:
    """Every host."""
    return [load_host(name) for name in HOSTS]


def in_agent_shell() -> bool:
    """Whether this process was started by an agent."""
    return any(os.environ.get(name) for host in all_hosts() for name in host.shell_variables)


def calling_session() -> str:
    """The session whose agent started this process, or ''."""
    sessions = (os.environ.get(host.session_variable, "") for host in all_hosts())
    return next(filter(None, sessions), "")


def holdover_command(home: str) -> str:
    """How an agent can run Holdover, which need not be on its PATH."""
    script = os.path.join(home, "bin", "holdover")
    if not os.path.exists(script):
        return "holdover"
    if script == os.path.expanduser(os.path.join("~", ".holdover", "bin", "holdover")):
        return "~/.holdover/bin/holdover"
    return "'" + script.replace(os.sep, "/").replace("'", "'\\''") + "'"
