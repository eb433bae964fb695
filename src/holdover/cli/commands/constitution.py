"""`holdover constitution init` and `holdover constitution show`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from holdover.cli.output import CARTRIDGES, AsJson, print_json, say
from holdover.constitution.init import create
from holdover.constitution.show import load_constitution
from holdover.store.workspace import Workspace

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Write and read the project's laws.")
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
    """Write .holdover/constitution.yaml: a commented starter, or a draft from your rules."""
    with Workspace() as workspace:
        path, faults = create(workspace, originals or [])
    _warn([str(fault) for fault in faults])
    say(f"Wrote {path}. {'Review' if originals else 'Edit'} it, then run `holdover check`.")


@group.command()
def show(
    project_id: Annotated[
        str | None, typer.Argument(help="A constitution's id. Default: this project's.")
    ] = None,
    mode: Annotated[str, typer.Option(help="minimal, compact or full.")] = "compact",
    as_json: AsJson = False,
) -> None:
    """Print the constitution as an agent gets it."""
    with Workspace() as workspace:
        loaded = load_constitution(workspace, project_id, mode)
    _warn(loaded.warnings)
    if as_json:
        print_json(
            {name: getattr(loaded, name) for name in ("text", "tokens", "files", "warnings")}
        )
    else:
        say(loaded.text)


def _warn(lines: list[str]) -> None:
    with redirect_stdout(sys.stderr):
        for line in lines:
            say(line)
