"""`holdover sync`, with init, join, grant and share."""

from __future__ import annotations

import os
import sys
import threading
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from typer.core import TyperGroup

from holdover.cli.consent import Yes, require_consent
from holdover.cli.output import DATA, AsJson, print_json, say
from holdover.journal.log import log
from holdover.maintenance.purge_copies import rewrite
from holdover.pipeline.show import find_entry
from holdover.promotion.purge import withdraw_purged
from holdover.store.errors import HoldoverError
from holdover.store.files import size_of
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.sync.enrolment import Enrolment
from holdover.sync.links import read_state, write_state
from holdover.sync.share import check_ours, set_shared, words_shared

if TYPE_CHECKING:
    from holdover.sync.client import Server
    from holdover.sync.run import Round


class _Discreet(TyperGroup):
    """The usual error for a stray argument quotes it, and here it may hold a password."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if not args[0].replace("-", "").isalpha():
            raise HoldoverError("`sync` takes no address; name the server with `sync join URL`")
        return super().resolve_command(ctx, args)


app = typer.Typer()
group = typer.Typer(cls=_Discreet)
app.add_typer(group, name="sync", rich_help_panel=DATA)

_BACKGROUND_SECONDS = 4
_WITH_STRAYS = {"allow_extra_args": True}  # which _enrol refuses without quoting them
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


@group.command(context_settings=_WITH_STRAYS)
def init(context: typer.Context, url: Url = "", project: Name = "", yes: Yes = False) -> None:
    """Create the schema on a server, as its administrator, and use that server."""
    _enrol([url, *context.args], project, yes, create=True)


@group.command(context_settings=_WITH_STRAYS)
def join(context: typer.Context, url: Url = "", project: Name = "", yes: Yes = False) -> None:
    """Use a server that has been set up."""
    _enrol([url, *context.args], project, yes, create=False)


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
    with Workspace() as workspace:
        entries = [find_entry(workspace, prefix) for prefix in prefixes]
        for entry in entries:
            check_ours(workspace, entry)
            words = "" if undo else words_shared(workspace, entry)
            say(f"[{short(entry['id'])}] {words}")
        require_consent("Withdraw from the team?" if undo else "Share with the team?", yes)
        for entry in entries:
            set_shared(workspace, entry, shared=not undo)
    say(f"Marked as {'not shared' if undo else 'shared'}; the next sync tells the team.")


def _server(workspace: Workspace, url: str = "") -> Server:
    try:
        import psycopg  # noqa: F401
    except ImportError:
        cure = "run `uv tool install '.[team]'` in a clone of Holdover"
        raise HoldoverError(f"Syncing needs the extra `team`; {cure}") from None
    from holdover.sync.client import Address, Server

    return Server(Address(url) if url else Address.configured(workspace))


def _enrol(arguments: list[str], project: str, yes: bool, *, create: bool) -> None:
    url, *strays = arguments
    if strays:
        raise HoldoverError("The address is in several pieces; put it in quotes")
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
        from holdover.sync import preview, run

        round = run.Round(workspace, server, Enrolment(workspace))
        records = preview.records_to_send(round, whole=True)
    print_json(records) if as_json else say(preview.describe(records))


def _sync(workspace: Workspace, yes: bool) -> dict[str, int]:
    enrolment = Enrolment(workspace)
    with _server(workspace) as server:
        from holdover.sync import preview, run

        round = run.Round(workspace, server, enrolment)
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
    from holdover.sync import preview

    if records := preview.records_to_send(round, whole=False):
        with redirect_stdout(sys.stderr):
            say(preview.describe(records))
        require_consent(f"Send this to {round.server.address.label}?", yes)


def _sync_briefly(workspace: Workspace) -> None:
    """What is not done in time is left for the next sync. `doctor` reports a failure."""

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
    """A purge that arrived leaves its text in promotions, and in files until they are rewritten."""
    if any(read_state(db)["residue"] for db in workspace.databases()):
        with redirect_stdout(sys.stderr):
            for line in withdraw_purged(workspace, rewrite):
                say(f"A record was purged in another home. {line}")
        for db in workspace.databases():
            rewrite(db)
            write_state(db, residue=0)


def _summary(counts: dict[str, int]) -> str:
    done = "Sent {sent:,}, received {received:,}."
    skipped = " Skipped {skipped:,}: unreadable, purged here, or with an id that is in use here."
    return (done + skipped if counts["skipped"] else done).format(**counts)
