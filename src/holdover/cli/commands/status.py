"""`holdover status`."""

from collections.abc import Iterator

import typer

from holdover.cli.output import SET_UP, AsJson, print_json, say
from holdover.journal import pauses
from holdover.journal.settings import is_disabled, is_excluded
from holdover.steps import run_steps
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def status(as_json: AsJson = False) -> None:
    """Show what is stored for this project, what was injected, and what it cost."""
    with Workspace(read_only=True) as workspace:
        report: dict[str, object] = {
            "project": workspace.project_id,
            "root": workspace.root,
            "home": workspace.home,
            "recording": _recording(workspace),
        }
        for figures in run_steps("status", workspace):
            report |= figures
    if as_json:
        print_json(report)
    else:
        say("\n".join(line for name, value in report.items() for line in _lines(name, value)))
        say("\nHoldover calls no model: the injected tokens and the hook times are its whole cost.")


def _recording(workspace: Workspace) -> str:
    if is_disabled():
        return "disabled by HOLDOVER_DISABLE"
    if pauses.is_paused(workspace.home, pauses.EVERYWHERE):
        return "paused everywhere"
    if pauses.is_paused(workspace.home, pauses.project_scope(workspace.project_id)):
        return "paused"
    return "excluded" if is_excluded(workspace.config, workspace.root) else "on"


def _lines(name: str, value: object) -> Iterator[str]:
    label = name.replace("_", " ").capitalize()
    if isinstance(value, dict) and any(isinstance(entry, dict) for entry in value.values()):
        for key, entry in value.items():
            yield f"{label:14}{key}: {_text(entry)}"
            label = ""
    else:
        yield f"{label:14}{_text(value)}"


def _text(value: object) -> str:
    if isinstance(value, dict):
        parts = [f"{key.replace('_', ' ')} {_text(entry)}" for key, entry in value.items()]
        return ", ".join(parts) or "none yet"
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "none"
    return f"{value:,}" if type(value) is int else str(value)
