"""`holdover import`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.console import Console

from holdover.cli.output import DATA, AsJson, print_json, say
from holdover.handoffs import file_index, refresh
from holdover.ingest.turns import index_journal
from holdover.memory.extraction import extract_from_prompts
from holdover.store.workspace import Workspace
from holdover.transfer.import_ import import_path, usual_sources

app = typer.Typer()


@app.command("import", rich_help_panel=DATA)
def import_(
    path: Annotated[
        Path | None, typer.Argument(help="A file or folder. Without it, list the stores found.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and save nothing.")] = False,
    scope: Annotated[
        Literal["project", "user"], typer.Option(help="Where another tool's memories go.")
    ] = "project",
    from_project: Annotated[
        str, typer.Option(help="The project's name in claude-mem. Default: this folder's.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """Take in a Holdover export, or another tool's memory. The source is never changed.

    It saves everything or nothing, and reports what it skipped: what you removed here, what dates
    from a pause, what the source marks as private or superseded, other projects' rows, damaged
    lines, and memories over 10,000 characters.

    Notes, observations and decisions become memories, tagged with their source. claude-mem's
    summaries and Ring's handoffs and ledgers become handoffs. If a claude-mem observation, a Duro
    decision or a topic file is edited, the next import revises its memory, unless you changed that
    here. An edited line of any other note becomes a new memory.

    From an export, a later version replaces an earlier one, except of a memory shared with a team.
    What the export has forgotten or purged is forgotten here, not erased. Nothing becomes shared.
    """
    if path is None:
        _list_sources(as_json)
        return
    with Workspace(read_only=dry_run) as workspace, Console(stderr=True).status("Importing"):
        if not dry_run:
            extract_from_prompts(workspace)
        report = import_path(
            workspace, path, scope=scope, project_name=from_project, dry_run=dry_run
        ).as_json() | {"dry_run": dry_run}
        if not dry_run:
            index_journal(workspace.db)
            file_index.refresh_files(workspace)
            refresh.refresh_handoffs(workspace, float("inf"))
    print_json(report) if as_json else _print(report)


def _list_sources(as_json: bool) -> None:
    with Workspace(read_only=True) as workspace:
        found = usual_sources(workspace)
    if as_json:
        print_json([{"source": source, "path": path} for path, source in found.items()])
        return
    for path, source in found.items():
        say(f"{source:12} {path}")
    lead = "Import one with" if found else "No other tool's store is in its usual place; run"
    say(f"{lead} `holdover import PATH`.")


def _print(report: dict[str, Any]) -> None:
    verb = "Would import" if report["dry_run"] else "Imported"
    say(f"{verb} from {report['source']}: {_counts(report['imported']) or 'nothing new'}.")
    if report["already_present"]:
        say(f"Here already: {_counts(report['already_present'])}.")
    for entry in report["skipped"]:
        places = ", ".join(entry["examples"]) + ", …" * (entry["count"] > len(entry["examples"]))
        say(f"Skipped {entry['count']:,}: {entry['reason']} ({places}).")


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in counts.items())
