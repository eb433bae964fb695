"""`holdover status`."""

from collections.abc import Iterator
from typing import Annotated, TypeGuard

import typer

from holdover.cli.output import SET_UP, AsJson, print_json, say
from holdover.journal import pauses
from holdover.pipeline.status import figures
from holdover.store.workspace import Workspace
from holdover.text.dates import parse_when

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def status(
    since: Annotated[
        str, typer.Option(help="Count tokens and hook times from this date or age, such as 7d.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Show what is stored for this project, what was injected, and what it cost."""
    with Workspace(read_only=True) as workspace:
        report: dict[str, object] = {
            "project": workspace.project_id,
            "root": workspace.root,
            "home": workspace.home,
            "recording": _recording(workspace),
            **figures(workspace, parse_when(since) if since else 0.0),
        }
    if as_json:
        print_json(report)
    else:
        tables_last = sorted(report, key=lambda name: _is_table(report[name]))
        say("\n".join(line for name in tables_last for line in _lines(name, report[name])))
        say("\nHoldover's whole cost is the total above plus the hook times. Tokens are estimates.")


def _recording(workspace: Workspace) -> str:
    if pauses.is_disabled():
        return "disabled by HOLDOVER_DISABLE"
    if pauses.is_paused(workspace.home, pauses.EVERYWHERE):
        return "paused everywhere"
    if pauses.is_paused(workspace.home, pauses.project_scope(workspace.project_id)):
        return "paused"
    if fault := pauses.exclusion_fault(workspace.config):
        return fault
    return "excluded" if pauses.is_excluded(workspace.config, workspace.root) else "on"


def _is_table(value: object) -> TypeGuard[dict[str, dict[str, object]]]:
    return isinstance(value, dict) and {type(entry) for entry in value.values()} == {dict}


def _lines(name: str, value: object) -> Iterator[str]:
    label = name.replace("_", " ").capitalize()
    if _is_table(value):
        yield from ("", *_table(label, value))
    else:
        yield f"{label:16}{_text(value)}"


def _table(title: str, entries: dict[str, dict[str, object]]) -> Iterator[str]:
    """A row for each entry, and a column for each of its figures."""
    names = list(dict.fromkeys(name for entry in entries.values() for name in entry))
    rows = [[title, *(name.replace("_", " ") for name in names)]]
    rows += [
        [f"  {key.replace('_', ' ')}", *(_text(one.get(n, "")) for n in names)]
        for key, one in entries.items()
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join([label.ljust(max(first, 12)), *map(str.rjust, cells, widths)])


def _text(value: object) -> str:
    if isinstance(value, dict):
        parts = [f"{key.replace('_', ' ')} {_text(entry)}" for key, entry in value.items()]
        return ", ".join(parts) or "none yet"
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "none"
    if isinstance(value, float):
        return f"{value:.2f}"
    return f"{value:,}" if type(value) is int else str(value)
