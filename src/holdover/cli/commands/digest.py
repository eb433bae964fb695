"""`holdover digest`."""

import os
from typing import Annotated

import typer

from holdover.cli.output import CONTINUITY, AsJson, print_json, say
from holdover.handoffs.refresh import catch_up_recent_sessions
from holdover.handoffs.write import write_file
from holdover.session.digests import digests_since
from holdover.store.workspace import Workspace
from holdover.text.dates import parse_when

app = typer.Typer()


@app.command(rich_help_panel=CONTINUITY)
def digest(
    since: Annotated[str, typer.Option(help="Such as 3d, today, yesterday or a date.")] = "24h",
    output: Annotated[str, typer.Option(help="A folder for one Markdown file an hour.")] = "",
    as_json: AsJson = False,
) -> None:
    """Print each active hour's topics, decisions, actions and open items."""
    start = parse_when(since)
    with Workspace() as workspace:
        catch_up_recent_sessions(workspace, 5.0)
        digests = digests_since(workspace.db, start)
    paths = [os.path.join(output, one.file_name) for one in digests] if output else []
    for one, path in zip(digests, paths, strict=False):
        write_file(path, one.as_markdown() + "\n", within=output)
    if as_json:
        print_json([one.as_json() for one in digests])
    elif not digests:
        say(f"No session was active in this project since {since}.")
    elif output:
        say("\n".join(f"Wrote {path}" for path in paths))
    else:
        say("\n\n".join(one.as_markdown() for one in digests))
