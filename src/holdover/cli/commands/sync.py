"""`holdover sync`, with init, join, grant and share."""

from __future__ import annotations

import os
import sys
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from holdover.cli.consent import Yes, require_consent
from holdover.cli.output import DATA, AsJson, print_json, say
from holdover.exchange.sync.enrolment import Enrolment
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

if TYPE_CHECKING:
    from holdover.exchange.sync.rounds import Round
    from holdover.exchange.sync.server import Server

app = typer.Typer()
group = typer.Typer()
app.add_typer(group, name="sync", rich_help_panel=DATA)

_BACKGROUND_SECONDS = 4
_QUICK_TO_REWRITE = 50_000_000  # bytes of a project

Url = Annotated[
    str, typer.Argument(help="postgresql://USER@HOST/DATABASE. Default: the one named before.")
]
Name = Annotated[
    str, typer.Option("--project", help="The project's name on the server. Default: its origin.")
]


@group.callback(invoke_without_command=True)
def sync(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would be sent.")] = False,
    background: Annotated[bool, typer.Option("--background", hidden=True)] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Exchange memories and shared handoffs through a PostgreSQL server."""
    if context.invoked_subcommand:
        if dry_run:
            raise HoldoverError("--dry-run is for `holdover sync` alone; leave one of them out")
        return
    with Workspace() as workspace:
        if background:
            _sync_briefly(workspace)
        elif dry_run:
            _list_pending(workspace, as_json)
        else:
            counts = _sync(workspace, yes)
            _clear_residue(workspace)
            print_json(counts) if as_json else say(_summary(counts))


@group.command()
def init(url: Url = "", project: Name = "", yes: Yes = False) -> None:
    """Create the schema on a server, as its administrator, and use that server."""
    _enrol(url, project, yes, create=True)


@group.command()
def join(url: Url = "", project: Name = "", yes: Yes = False) -> None:
    """Use a server that has been set up."""
    _enrol(url, project, yes, create=False)


@group.command()
def grant(
    role: Annotated[str, typer.Argument(help="A PostgreSQL role or group.")],
    project: Name = "",
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the grant away.")] = False,
    yes: Yes = False,
) -> None:
    """Let a role read and write this project's shared records."""
    with Workspace() as workspace, _server(workspace) as server:
        name = project or Enrolment(workspace).project
        require_consent(f"{'Take' if revoke else 'Give'} {role} access to {name}?", yes)
        server.set_grant(name, role, granted=not revoke)
    say(f"{role} {'no longer has' if revoke else 'now has'} a grant for {name}.")


@group.command()
def share(
    prefixes: Annotated[list[str], typer.Argument(metavar="ID...", help="Memories or handoffs.")],
    undo: Annotated[bool, typer.Option("--undo", help="Withdraw them from the team.")] = False,
    yes: Yes = False,
) -> None:
    """Mark records as shared, so that the next sync gives them to the team."""
    from holdover.entries import find_entry
    from holdover.exchange.sync import sharing

    with Workspace() as workspace:
        entries = [find_entry(workspace, prefix) for prefix in prefixes]
        for entry in entries:
            sharing.check_ours(workspace, entry)
            words = "" if undo else sharing.words_shared(workspace, entry)
            say(f"[{short(entry['id'])}] {words}")
        require_consent("Withdraw from the team?" if undo else "Share with the team?", yes)
        for entry in entries:
            sharing.set_shared(workspace, entry, shared=not undo)
    say(f"Marked as {'not shared' if undo else 'shared'}; the next sync tells the team.")


def _server(workspace: Workspace, url: str = "") -> Server:
    try:
        import psycopg  # noqa: F401
    except ImportError:
        cure = "run `uv tool install '.[team]'` in a clone of Holdover"
        raise HoldoverError(f"Syncing needs the extra `team`; {cure}") from None
    from holdover.exchange.sync.address import Address
    from holdover.exchange.sync.server import Server

    return Server(Address(url) if url else Address.configured(workspace))


def _enrol(url: str, project: str, yes: bool, *, create: bool) -> None:
    with Workspace() as workspace:
        server, enrolment = _server(workspace, url), Enrolment(workspace)
        enrolment.project, label = project.strip() or enrolment.project, server.address.label
        if url or project:
            require_consent(f"Sync the project {enrolment.project} through {label}?", yes)
        with server:
            if create:
                say("Created the schema." if server.create_schema() else "The schema is there.")
            role = server.access(enrolment.project, personal=enrolment.personal).role
        if url:
            server.address.save(workspace)
        enrolment.save()
    say(f"You are {role} on {label}, and this project is {enrolment.project}.")
    say("Mark records with `holdover sync share ID`, then run `holdover sync`.")


def _list_pending(workspace: Workspace, as_json: bool) -> None:
    with _server(workspace) as server:
        from holdover.exchange.sync import preview, rounds

        records = preview.records_to_send(rounds.Round(workspace, server, Enrolment(workspace)))
    print_json(records) if as_json else say(preview.describe(records, whole=True))


def _sync(workspace: Workspace, yes: bool) -> dict[str, int]:
    from rich.console import Console

    enrolment = Enrolment(workspace)
    with _server(workspace) as server:
        from holdover.exchange.sync import preview, rounds

        round = rounds.Round(workspace, server, enrolment)
        if not enrolment.is_approved or preview.erases_much(round):
            _confirm(round, yes)
            enrolment.approve()
        with Console(stderr=True).status("Syncing") as status:
            counts = round.run(status.update)
    if enrolment.failure:
        enrolment.failure = ""
        enrolment.save()
    return counts


def _confirm(round: Round, yes: bool) -> None:
    from holdover.exchange.sync import preview

    if records := preview.records_to_send(round):
        with redirect_stdout(sys.stderr):
            say(preview.describe(records, whole=False))
        require_consent(f"Send this to {round.server.address.label}?", yes)


def _sync_briefly(workspace: Workspace) -> None:
    """What is not done in time is left for the next sync. `doctor` reports a failure."""
    import threading

    from holdover.journal.log import log
    from holdover.store.files import size_of

    def note(failure: str) -> None:
        log(workspace.home, "note", f"The background sync stopped: {failure}")
        enrolment.failure = failure
        enrolment.save()

    def give_up() -> None:
        with suppress(OSError):
            note(f"it took over {_BACKGROUND_SECONDS} seconds")
        os._exit(0)

    enrolment, limit = Enrolment(workspace), threading.Timer(_BACKGROUND_SECONDS, give_up)
    limit.daemon = True
    limit.start()
    try:
        if enrolment.is_approved:
            _sync(workspace, yes=False)
            if size_of(workspace.project_folder) < _QUICK_TO_REWRITE:
                _clear_residue(workspace)
    except Exception as error:  # nobody sees this process's output
        note(str(error) if isinstance(error, HoldoverError) else type(error).__name__)


def _clear_residue(workspace: Workspace) -> None:
    """A purge that arrived leaves its text in the files until they are rewritten."""
    from holdover.exchange.sync.links import read_state, write_state
    from holdover.upkeep.residue import rewrite

    if any(read_state(db)["residue"] for db in workspace.databases()):
        for db in workspace.databases():
            rewrite(db)
            write_state(db, residue=0)


def _summary(counts: dict[str, int]) -> str:
    done = "Sent {sent:,}, received {received:,}."
    skipped = " Skipped {skipped:,}: unreadable, purged here, or with an id that is in use here."
    return (done + skipped if counts["skipped"] else done).format(**counts)
