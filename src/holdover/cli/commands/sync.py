"""`holdover sync`, with init, join, grant and share."""

import sys
from contextlib import redirect_stdout
from functools import partial
from typing import Annotated, Any

import typer
from rich.console import Console
from typer.core import TyperGroup

from holdover.cli.consent import Yes, require_consent
from holdover.cli.output import DATA, AsJson, print_json, say
from holdover.pipeline.show import find_entry
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.sync import service
from holdover.sync.enrolment import Enrolment
from holdover.sync.share import check_ours, set_shared, words_shared


class _Discreet(TyperGroup):
    """The usual error for a stray argument quotes it, and here it may hold a password."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if not args[0].replace("-", "").isalpha():
            raise HoldoverError("`sync` takes no address; name the server with `sync join URL`")
        return super().resolve_command(ctx, args)


app = typer.Typer()
group = typer.Typer(cls=_Discreet)
app.add_typer(group, name="sync", rich_help_panel=DATA)

_WITH_STRAYS = {"allow_extra_args": True}  # which _enrol refuses without quoting them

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
    """Exchange memories and shared handoffs through a PostgreSQL server.

    A project's first sync lists what it would send and asks you. So does the first after a change
    of server, role or project name, or after `sync.personal` is switched on. An administrator is
    asked before more than ten of others' memories are erased.

    A record is skipped if it cannot be read, if you purged the same words, or if its id means
    something else here. Text is redacted again as it is sent and as it arrives.
    """
    if context.invoked_subcommand:
        if dry_run:
            raise HoldoverError("--dry-run is for `holdover sync` alone; leave one of them out")
        return
    with Workspace() as workspace:
        if background:
            service.sync_in_background(workspace, _confirm)
        elif dry_run:
            records, text = service.pending_records(workspace)
            print_json(records) if as_json else say(text)
        else:
            counts = _sync(workspace, yes)
            print_json(counts) if as_json else say(_summary(counts))


@group.command(context_settings=_WITH_STRAYS)
def init(context: typer.Context, url: Url = "", project: Name = "", yes: Yes = False) -> None:
    """Create the schema on a server, as its administrator, and use that server."""
    _enrol([url, *context.args], project, yes, create=True)


@group.command(context_settings=_WITH_STRAYS)
def join(context: typer.Context, url: Url = "", project: Name = "", yes: Yes = False) -> None:
    """Use a server that has been set up.

    A password in the URL is moved to ~/.holdover/sync-password, which only you can read. Put a
    client key's `sslpassword` in ~/.pg_service.conf, and give `service=NAME` as the URL. Of libpq's
    variables, only PGPASSWORD and PGPASSFILE are used. If you join as another role, what you shared
    before is shown as a colleague's.
    """
    _enrol([url, *context.args], project, yes, create=False)


@group.command()
def grant(
    role: Annotated[str, typer.Argument(help="A PostgreSQL role or group.")],
    project: Name = "",
    revoke: Annotated[bool, typer.Option("--revoke", help="Take the grant away.")] = False,
    yes: Yes = False,
) -> None:
    """Let a role read and write this project's shared records."""
    with Workspace() as workspace, service.open_server(workspace) as server:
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
    """Mark records as shared, so that the next sync gives them to the team.

    Words that you add to a handoff later are sent only when you share it again, from the same
    machine. If a colleague rewords a memory of yours, it becomes theirs. Purging a colleague's
    record changes nothing for others, and it never returns to you.
    """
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


def _enrol(arguments: list[str], project: str, yes: bool, *, create: bool) -> None:
    url, *strays = arguments
    if strays:
        raise HoldoverError("The address is in several pieces; put it in quotes")
    with Workspace() as workspace:
        server, enrolment = service.open_server(workspace, url), Enrolment(workspace)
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


def _sync(workspace: Workspace, yes: bool) -> dict[str, int]:
    spinner = Console(stderr=True).status("")

    def progress(text: str) -> None:
        spinner.update(text)
        spinner.start()  # only now, or it would draw over the question

    try:
        counts = service.sync_once(workspace, partial(_confirm, yes=yes), progress)
    finally:
        spinner.stop()
    with redirect_stdout(sys.stderr):
        service.clear_residue(workspace, say)
    return counts


def _confirm(records: str, server: str, yes: bool = False) -> None:
    with redirect_stdout(sys.stderr):
        say(records)
    require_consent(f"Send this to {server}?", yes)


def _summary(counts: dict[str, int]) -> str:
    done = "Sent {sent:,}, received {received:,}."
    skipped = " Skipped {skipped:,}: unreadable, purged here, or with an id that is in use here."
    return (done + skipped if counts["skipped"] else done).format(**counts)
