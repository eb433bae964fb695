"""`holdover restore`."""

from typing import Annotated

import typer

from holdover.cli.output import CONTINUITY, AsJson, print_json, say
from holdover.pipeline.preview import latest_session, preview_restore, read_unsaved
from holdover.store.settings import ignored_keys
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=CONTINUITY)
def restore(
    transcript: Annotated[
        str | None, typer.Argument(help="Any host's transcript. Default: the latest session.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Print what would be restored if the conversation were compacted now."""
    with Workspace(read_only=transcript is not None) as workspace:
        thread = read_unsaved(workspace, transcript) if transcript else latest_session(workspace)
        packed = preview_restore(workspace, thread)
        for fault in workspace.config.faults + ignored_keys(workspace.config):
            typer.echo(f"holdover: {fault}", err=True)
    if as_json:
        items = [
            {"id": p.item.id, "kind": p.item.kind, "tokens": p.tokens, "fate": p.fate}
            for p in packed.placements
        ]
        text = {"text": packed.text, "tokens": packed.tokens}
        print_json({"session": thread.session, **text, "items": items})
    else:
        say(packed.text or "There is nothing to restore.")
