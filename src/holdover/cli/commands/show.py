"""`holdover show`."""

from typing import Annotated

import typer

from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.pipeline.show import find_entry, render_entry
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=MEMORY)
def show(
    prefix: Annotated[str, typer.Argument(metavar="ID", help="An id, or its start.")],
    as_json: AsJson = False,
) -> None:
    """Print whatever has this id, whole and with its surroundings."""
    with Workspace(read_only=True) as workspace:
        entry = find_entry(workspace, prefix)
    print_json(entry) if as_json else say(render_entry(entry))
