"""`holdover mcp`."""

import threading
from pathlib import Path
from typing import Annotated

import typer

from holdover.cli.output import SET_UP
from holdover.hook.supervisor import keep_helper_running
from holdover.journal.pauses import is_disabled
from holdover.maintenance.backup import back_up_changed
from holdover.store.workspace import default_home

_BACKUP_DELAY, _BACKUP_INTERVAL = 10, 3600  # seconds; the session's start comes first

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
    threading.Thread(target=_back_up, daemon=True).start()
    from holdover.mcp.server import serve  # the SDK takes a second, which the helper need not wait

    serve(str(project.resolve()) if project else None)


def _back_up() -> None:
    sleep = threading.Event().wait  # time.sleep fails under the benchmarks' libfaketime
    sleep(_BACKUP_DELAY)
    while not is_disabled():
        back_up_changed(default_home())
        sleep(_BACKUP_INTERVAL)
