"""`holdover forget`."""

import sys
from typing import Annotated

import typer

from holdover.cli.consent import Yes, is_person, require_consent
from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.maintenance import forget
from holdover.maintenance.erase import erase, erase_text
from holdover.maintenance.purge import count_holders, subject_of
from holdover.memory.model import AGENT, USER
from holdover.pipeline.erasure import erasure_report
from holdover.pipeline.show import find_entry
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted

app = typer.Typer()


@app.command("forget", rich_help_panel=MEMORY)
def forget_command(
    prefix: Annotated[
        str,
        typer.Argument(metavar="ID", help="Any id that was shown; with --purge, a session's too."),
    ] = "",
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring it back, or take back a correction.")
    ] = False,
    purge: Annotated[
        bool, typer.Option("--purge", help="Erase its text from the home, for good.")
    ] = False,
    project: Annotated[
        bool,
        typer.Option("--project", help="With --purge: all of this project, in place of an ID."),
    ] = False,
    string: Annotated[
        str | None,
        typer.Option(
            "--text",
            help="With --purge: all that holds this string, in any project. - reads it from stdin.",
        ),
    ] = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Stop recalling something, undo that, or erase it."""
    if undo and purge:
        raise HoldoverError("--undo and --purge contradict each other; give one of them")
    if bool(prefix) + project + (string is not None) != 1 or not (prefix or purge):
        cure = "give an ID, --purge --project or --purge --text STRING"
        raise HoldoverError(f"It is unclear what to forget; {cure}")
    if string == "-":  # keeps it out of the shell's history
        string = typer.prompt("Text", hide_input=True) if sys.stdin.isatty() else sys.stdin.read()
    with Workspace() as workspace:
        entry = find_entry(workspace, prefix) if prefix else None
        if purge or not entry:
            result, text = _purge(workspace, entry, string, yes)
        else:
            change = forget.undo if undo else forget.forget_entry
            text = change(workspace, entry, USER if is_person(yes) else AGENT)
            result = {"id": entry["id"], "change": "undone" if undo else "forgotten"}
    print_json(result) if as_json else say(text)


def _purge(
    workspace: Workspace, entry: dict[str, object] | None, string: str | None, yes: bool
) -> tuple[dict[str, object], str]:
    if string is None:
        subject = subject_of(workspace, entry)
    else:
        holders = counted(count_holders(workspace, string), "entry", "entries")
        subject = f"the {holders} with this text"
    require_consent(f"Erase {subject}, and all that quotes it? This cannot be undone", yes)
    erased, notes = erase(workspace, entry) if string is None else erase_text(workspace, string)
    lines = erasure_report(workspace, erased, notes)
    about = {"id": entry["id"] if entry else workspace.project_id, "change": "purged"}
    return about | erased.as_json(), "\n".join(lines)
