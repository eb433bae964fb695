"""The shell in which an agent runs commands."""

from __future__ import annotations

import os


def in_agent_shell() -> bool:
    """Whether this process was started by an agent."""
    from holdover.hosts.table import all_hosts

    return any(os.environ.get(name) for host in all_hosts() for name in host.shell_variables)


def calling_session() -> str:
    """The session whose agent started this process, or ''."""
    from holdover.hosts.table import all_hosts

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
