"""`holdover mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from holdover.cli.output import SET_UP
from holdover.hook.supervisor import keep_helper_running

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def mcp(
    project: Annotated[
        Path | None,
        typer.Option(
            exists=True, file_okay=False, help="The project. Default: the client's root, or here."
        ),
    ] = None,
) -> None:
    """What hosts run: the MCP server, on stdin and stdout."""
    keep_helper_running()
    from holdover.mcp.server import serve  # the SDK takes a second, which the helper need not wait

    serve(str(project.resolve()) if project else None)
