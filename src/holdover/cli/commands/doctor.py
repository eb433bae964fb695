"""`holdover doctor`."""

from typing import Annotated

import typer

from holdover.cli.output import SET_UP, AsJson, print_json, say
from holdover.maintenance.repair import repair
from holdover.pipeline.doctor import examine
from holdover.pipeline.index import index_all
from holdover.store.errors import Finding
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def doctor(
    repair: Annotated[
        bool, typer.Option("--repair", help="Back up a damaged database, then rebuild it.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the installation and the store, and say how to cure each fault.

    A repair copies the damaged file to ~/.holdover/backups, moves every readable row to a new one,
    and reads the transcripts for lost events. It names the tables that it could not read whole.
    Repeat your purges after such a loss, because their markers may be among the lost rows.
    """
    with Workspace() as workspace:
        findings = (_repair(workspace) if repair else []) + examine(workspace)
    healthy = not any(finding.cure for finding in findings)
    if as_json:
        print_json({"healthy": healthy, "findings": [finding.as_json() for finding in findings]})
    for finding in [] if as_json else findings:
        say(f"{'FAULT' if finding.cure else 'ok':6}{finding.subject}: {finding.detail}")
        if finding.cure:
            say(f"{'':6}{finding.cure}")
    raise typer.Exit(0 if healthy else 1)


def _repair(workspace: Workspace) -> list[Finding]:
    if lines := repair(workspace):
        index_all(workspace)
    return [Finding("Repair", line) for line in lines or ["nothing is damaged"]]
