"""`holdover export`."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from holdover.cli.output import DATA
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=DATA)
def export(
    path: Annotated[Path | None, typer.Argument(help="The file to write; else stdout.")] = None,
    style: Annotated[
        Literal["jsonl", "markdown"] | None,
        typer.Option("--format", help="Everything, or the memories to read. Default: by the name."),
    ] = None,
) -> None:
    """Write this project's data, and your own memories, for a backup or another machine."""
    from holdover.exchange.archive.writing import archive_lines
    from holdover.exchange.exporting import write_export
    from holdover.exchange.markdown import markdown_lines
    from holdover.ingest.freshness import read_open_transcripts
    from holdover.ingest.lessons import hear_prompts

    is_page = style == "markdown" or (not style and path and path.suffix.lower() == ".md")
    with Workspace(read_only=True) as workspace:
        if os.access(workspace.project_folder, os.W_OK):
            read_open_transcripts(workspace)
            hear_prompts(workspace)
        lines = markdown_lines(workspace) if is_page else archive_lines(workspace)
        if path and str(path) != "-":
            write_export(path, lines)
            print(f"Exported to {path}.", file=sys.stderr)
        else:
            sys.stdout.writelines(lines)
