"""`holdover handoff`: create, list, show, resume and migrate."""

from typing import Annotated

import typer

from holdover.cli.consent import Yes, require_consent
from holdover.cli.output import CONTINUITY, AsJson, print_json, say
from holdover.handoffs import file_index, refresh, save
from holdover.handoffs.migrate import Conversion, migrate
from holdover.handoffs.model import StoredHandoff, find_record, latest_records
from holdover.handoffs.resume import resume_on_request
from holdover.handoffs.write import as_yaml
from holdover.hosts.registry import calling_session
from holdover.journal.threads import Thread, find_thread, session_named
from holdover.packing.items import clip
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.dates import local_time

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="What sessions leave for the next one.")
app.add_typer(group, name="handoff", rich_help_panel=CONTINUITY)

Reference = Annotated[
    str, typer.Argument(metavar="[ID]", help="A handoff or its session.", show_default=False)
]
Texts = list[str] | None


@group.command()
def create(
    summary: Annotated[str | None, typer.Option(help="What the work is for.")] = None,
    state: Annotated[
        str | None, typer.Option(help="planning, implementing, testing, blocked or complete.")
    ] = None,
    steps: Annotated[Texts, typer.Option("--next", help="A next step; repeatable.")] = None,
    decision: Annotated[Texts, typer.Option(help="A key decision; repeatable.")] = None,
    blocker: Annotated[Texts, typer.Option(help="A blocker; repeatable.")] = None,
    notes: Annotated[str | None, typer.Option(help="Anything else, in Markdown.")] = None,
    session: Annotated[str, typer.Option(help="Default: the latest, or none with --summary.")] = "",
    share: Annotated[bool, typer.Option("--share", help="Put it into the repository.")] = False,
    ledger: Annotated[bool, typer.Option("--ledger", help="Write it as a ledger.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Make a session's handoff now, improve it, or write one of your own.

    What you save overrides what was derived. If the session then edits or commits more, its state
    is derived again and your steps are marked as older.
    """
    given = {"task_summary": summary, "current_state": state and state.lower(), "notes": notes}
    listed = {"next_steps": steps, "key_decisions": decision, "blockers": blocker}
    if share:
        require_consent("Put this handoff, with the words it quotes, into the repository?", yes)
    with _caught_up() as workspace:
        thread = _thread_meant(workspace, session or calling_session(), is_own=bool(summary))
        record, path = save.save(workspace, thread, given | listed), ""
        if ledger:
            path = save.write_ledger(workspace, record, shared=share)
        elif share:
            path, record.shared = save.share(workspace, record), 1
    if as_json:
        print_json(_as_json(record) | {"file": path or record.file})
    else:
        say(f"Saved [{short(record.id)}] {clip(record.topic, 70)}" + f"\nWrote {path}" * bool(path))


@group.command("list")
def list_handoffs(
    limit: Annotated[int, typer.Option(min=1, help="How many.")] = 20, as_json: AsJson = False
) -> None:
    """List this project's handoffs, the newest first."""
    with _caught_up() as workspace:
        records = latest_records(workspace.db, limit)
    if as_json:
        print_json([_as_json(record) for record in records])
        return
    for record in records:
        standing = f"{record.fields['current_state']:<12} {record.fields['outcome']:<13}"
        labels = ", ".join(filter(None, (record.branch, "shared" * record.shared)))
        topic = clip(record.topic, 60) + f" ({labels})" * bool(labels)
        say(f"{short(record.id)}  {local_time(record.at)}  {standing} {topic}")
    if not records:
        say("No handoffs yet. One is made for every session that does some work.")


@group.command()
def show(reference: Reference = "", as_json: AsJson = False) -> None:
    """Print a handoff as YAML; by default the newest."""
    with _caught_up() as workspace:
        db = workspace.db
        found = [find_record(db, reference)] if reference else latest_records(db, 1)
    if not found:
        raise HoldoverError("This project has no handoff yet; see `holdover handoff create`")
    print_json(_as_json(found[0])) if as_json else say(as_yaml(found[0].fields).rstrip("\n"))


@group.command()
def resume(reference: Reference = "", as_json: AsJson = False) -> None:
    """Print all that an agent needs to go on, and what has changed since."""
    with _caught_up() as workspace:
        caller = find_thread(workspace.db, calling_session())
        record, text = resume_on_request(workspace, reference, caller)
    print_json({"id": record.id, "text": text}) if as_json else say(text)


@group.command("migrate")
def migrate_handoffs(
    paths: Annotated[
        Texts, typer.Argument(help="Files or folders. Default: all that are found.")
    ] = None,
    output: Annotated[str, typer.Option(help="A folder. Default: in Holdover's home.")] = "",
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Write nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Convert other tools' handoffs to Holdover's YAML, leaving the originals.

    Markdown is kept whole in `notes`, and a key without an exact equal goes into `extra`. Secrets
    are redacted, and earlier conversions are left alone.
    """
    with Workspace(read_only=dry_run) as workspace:
        conversions = migrate(workspace, paths or [], output, dry_run=dry_run)
    if as_json:
        print_json(list(map(_conversion_json, conversions)))
    for one in [] if as_json else conversions:
        result = "would convert" if dry_run and one.result == "converted" else one.result
        line = f"{result}: {one.source}" + f" -> {one.target}" * bool(one.target)
        say("\n  ".join([line, *map(str, one.faults)]))
    if not conversions and not as_json:
        say("No handoffs of other tools were found.")
    if any(conversion.result == "failed" for conversion in conversions):
        raise typer.Exit(1)


def _caught_up() -> Workspace:
    workspace = Workspace()
    file_index.refresh_files(workspace)
    refresh.refresh_handoffs(workspace)
    return workspace


def _thread_meant(workspace: Workspace, session: str, *, is_own: bool) -> Thread | None:
    if session:
        return session_named(workspace.db, session)
    here = (r.session for r in latest_records(workspace.db, 50) if r.root == workspace.root)
    return None if is_own else find_thread(workspace.db, next(filter(None, here), ""))


def _as_json(record: StoredHandoff) -> dict[str, object]:
    return record.fields | {
        "source": record.author,
        "file": record.file,
        "shared": bool(record.shared),
    }


def _conversion_json(one: Conversion) -> dict[str, object]:
    faults = [fault.as_json() for fault in one.faults]
    return {"source": one.source, "result": one.result, "target": one.target, "faults": faults}
