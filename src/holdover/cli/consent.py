"""Whether the person or their agent is running a command."""

import sys
from typing import Annotated

import typer

from holdover.hosts.registry import in_agent_shell
from holdover.store.errors import HoldoverError

Yes = Annotated[bool, typer.Option("--yes", help="Confirm without being asked; not for agents.")]


def is_person(yes: bool = False) -> bool:
    """True on a terminal or with `--yes`, but never in an agent's shell."""
    return (yes or (sys.stdin is not None and sys.stdin.isatty())) and not in_agent_shell()


def require_consent(question: str, yes: bool) -> None:
    """Return only if the person agrees to what an agent may not do."""
    if not is_person(yes):
        cure = "in a terminal" if in_agent_shell() else "in a terminal, or with --yes"
        raise HoldoverError(f"Only the user can confirm this; they can run it {cure}")
    if not yes:
        typer.confirm(question, abort=True, err=True)
