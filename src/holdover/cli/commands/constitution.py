"""`holdover constitution init`, `show` and `test`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from holdover.cli.output import CARTRIDGES, AsJson, print_json, say
from holdover.constitution.init import create
from holdover.constitution.load import in_force
from holdover.constitution.replay import Replay, replay_laws
from holdover.constitution.show import broken_files, load_constitution
from holdover.constitution.status import enforcement
from holdover.store.workspace import Workspace

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Write, read and try the project's laws.")
app.add_typer(group, name="constitution", rich_help_panel=CARTRIDGES)

Originals = Annotated[
    list[Path] | None,
    typer.Option(
        "--from",
        help="Draft it from a spec-kit constitution, CLAUDE.md, AGENTS.md or Cursor rules: "
        "a file or a folder. Can be repeated.",
    ),
]


@group.command()
def init(originals: Originals = None) -> None:
    """Write .holdover/constitution.yaml: a commented starter, or a draft from your rules.

    The draft keeps your wording and each rule's source line. A rule that says must, never, always
    or don't becomes hard. One that bans a command or a path gets a proposed check, which is tried
    on your recorded calls.
    """
    with Workspace() as workspace:
        path, faults = create(workspace, originals or [])
        replays = replay_laws(workspace)
        laws = [entry for source in in_force(workspace) for entry in source.entries]
    _warn([str(fault) for fault in faults])
    say(f"Wrote {path}. {'Review' if originals else 'Edit'} it, then run `holdover check`.")
    if originals:
        say(f"Laws: {enforcement(laws)}.")
    if replays:
        say(_summaries(replays, 5))


@group.command()
def show(
    project_id: Annotated[
        str | None, typer.Argument(help="A constitution's id. Default: this project's.")
    ] = None,
    mode: Annotated[str, typer.Option(help="minimal, compact or full.")] = "compact",
    as_json: AsJson = False,
) -> None:
    """Print the constitution as an agent gets it.

    minimal has the north star and the hard laws, in about 200 tokens. compact adds reasons, soft
    laws, constraints and patterns, in about 800. full adds everything else, in about 2,000. A mode
    grows rather than lose a hard law.
    """
    with Workspace() as workspace:
        loaded = load_constitution(workspace, project_id, mode)
    _warn(loaded.warnings)
    enforced = [law.id for law in loaded.laws if law.is_enforced]
    told = [law.id for law in loaded.laws if not law.check]
    if as_json:
        fields = {name: getattr(loaded, name) for name in ("text", "tokens", "files", "warnings")}
        print_json(fields | {"enforced": enforced, "only_told": told})
        return
    say(loaded.text)
    if loaded.laws:
        names = f" Enforced: {', '.join(enforced)}." if enforced else ""
        say(f"\nLaws: {enforcement(loaded.laws)}.{names}")


@group.command()
def test(
    command: Annotated[
        str | None, typer.Argument(help="A shell command, in quotes. It is not run.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="How many calls to list for each law.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Show what the laws would have stopped among the recorded tool calls, or try one command.

    The record is incomplete. It has only an excerpt of an edit or a long command, and knows a
    branch only where git printed it. Commands are taken to start at the project's root, and folders
    to be as they are now.
    """
    with Workspace(read_only=True) as workspace:
        replays = replay_laws(workspace, command)
        _warn(broken_files(in_force(workspace)))
    if as_json:
        print_json({"laws": [replay.as_json() for replay in replays]})
    elif not replays:
        say("No law has a check, so none would stop a call.")
    elif command is not None:
        lines = [f"{r.effect} [{r.law}]: {call.cause}" for r in replays for call in r.stopped]
        is_whole = not any(replay.unchecked for replay in replays)
        say("\n".join(lines) or ("No law stops it." if is_whole else "It could not be checked."))
    else:
        say(_summaries(replays, limit))


def _summaries(replays: list[Replay], limit: int) -> str:
    if not replays[0].calls:
        return "No tool calls are recorded yet. `holdover index` reads past sessions."
    return "\n".join(replay.summary(limit) for replay in replays)


def _warn(lines: list[str]) -> None:
    with redirect_stdout(sys.stderr):
        for line in lines:
            say(line)
