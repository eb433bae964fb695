"""`holdover pause` and `holdover unpause`."""

from typing import Annotated

import typer

from holdover.cli.output import SET_UP, say
from holdover.hosts.registry import calling_session
from holdover.journal import pauses
from holdover.journal.threads import recent_sessions
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

app = typer.Typer()

SessionId = Annotated[
    str | None,
    typer.Option(metavar="ID", help="One session: its id, or `this` in an agent's shell."),
]
Everywhere = Annotated[bool, typer.Option("--everywhere", help="Every project.")]


@app.command(rich_help_panel=SET_UP)
def pause(session: SessionId = None, everywhere: Everywhere = False) -> None:
    """Stop recording and injecting, by default in this project. What happens is never read."""
    with Workspace() as workspace:
        scope, where = _scope(workspace, session, everywhere)
        changed = pauses.pause(workspace.home, scope)
    say(f"Paused {where}." if changed else f"Already paused {where}.")


@app.command(rich_help_panel=SET_UP)
def unpause(session: SessionId = None, everywhere: Everywhere = False) -> None:
    """End a pause."""
    with Workspace() as workspace:
        scope, where = _scope(workspace, session, everywhere)
        changed = pauses.unpause(workspace.home, scope)
        say(f"No longer paused {where}." if changed else f"Was not paused {where}.")
        if pauses.is_paused(workspace.home, pauses.EVERYWHERE):
            say("Still paused everywhere; run `holdover unpause --everywhere`.")
        elif pauses.is_paused(workspace.home, pauses.project_scope(workspace.project_id)):
            say("Still paused in this project; run `holdover unpause`.")


def _scope(workspace: Workspace, session: str | None, everywhere: bool) -> tuple[str, str]:
    if session is not None and everywhere:
        raise HoldoverError("--session and --everywhere exclude each other; give one")
    if everywhere:
        return pauses.EVERYWHERE, "everywhere"
    if session is None:
        return pauses.project_scope(workspace.project_id), f"in project {workspace.project_id}"
    session = _session(workspace, session)
    return pauses.session_scope(session), f"in session {session}"


def _session(workspace: Workspace, given: str) -> str:
    if given == "this":
        if not (session := calling_session()):
            raise HoldoverError("This shell belongs to no session; give the session's id")
        return session
    known = [thread.session for thread in recent_sessions(workspace.db, 10_000, since=-1)]
    found = [given] if given in known else [one for one in known if one.startswith(given)]
    if len(found) != 1:
        problem = "Several sessions start" if found else "No session of this project starts"
        raise HoldoverError(f"{problem} with {given!r}; give the whole id, in the project's folder")
    return found[0]
