"""`holdover export`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from holdover.cli.output import DATA, printable
from holdover.memory.extraction import extract_from_prompts
from holdover.recall.search import read_open_transcripts
from holdover.store.workspace import Workspace
from holdover.transfer.export import archive_lines, markdown_lines, write_export

app = typer.Typer()


@app.command(rich_help_panel=DATA)
def export(
    path: Annotated[Path | None, typer.Argument(help="The file to write; else stdout.")] = None,
    style: Annotated[
        Literal["jsonl", "markdown"] | None,
        typer.Option("--format", help="Everything, or the memories to read. Default: by the name."),
    ] = None,
) -> None:
    """Write this project's data, and your own memories, for a backup or another machine.

    JSON Lines holds the journal, memories with their history, saved handoffs, statistics,
    promotions, pauses and markers of what was removed. The search index and derived handoffs are
    rebuilt instead. An earlier export is replaced, but no other file.

    Each line is an object, and times are seconds since 1970. The first has `format` ("holdover"),
    `version` (1), `schema`, `project` and `root`. A record has `type`, `scope` and `fields`. The
    main types are `memories`, `threads`, `events` and `handoffs`, and events follow their thread.
    The last line has the `type` "end" and the number of `records`. New types and fields come with a
    higher `schema`.
    """
    is_page = style == "markdown" or (not style and path and path.suffix.lower() == ".md")
    with Workspace(read_only=True) as workspace:
        if os.access(workspace.project_folder, os.W_OK):
            read_open_transcripts(workspace)
            extract_from_prompts(workspace)
        lines = map(printable, markdown_lines(workspace)) if is_page else archive_lines(workspace)
        if path and str(path) != "-":
            write_export(path, lines)
            print(f"Exported to {path}.", file=sys.stderr)
        else:
            sys.stdout.writelines(lines)
