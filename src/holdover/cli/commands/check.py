"""`holdover check`."""

from pathlib import Path
from typing import Annotated

import typer

from holdover.cli.output import CARTRIDGES, AsJson, print_json, say
from holdover.handoffs.refresh import catch_up_recent_sessions
from holdover.maintenance.check import Verdict, check_paths, grade_reports
from holdover.store.workspace import Workspace

app = typer.Typer()

_CATCH_UP = 5.0  # seconds

Paths = Annotated[
    list[Path] | None,
    typer.Argument(help="Files or folders. Default: this project's cartridges.", readable=False),
]


@app.command(rich_help_panel=CARTRIDGES)
def check(
    paths: Paths = None,
    session: Annotated[
        str | None, typer.Option(help="Grade a report's claims by what this session did.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Name each file's kind and faults. Exits 1 if any is not usable.

    It reads constitutions, skills, skill rules, instruction files, handoffs, ledgers, plans and
    reports. Warnings alone exit 0. A file must be UTF-8. A BOM, CRLF, an unquoted colon in YAML,
    and comments or trailing commas in JSON are understood.

    For a report it names the missing sections of one of five formats: implementation, analysis,
    reviewer, exploration or planning. With --session, a claim about a file is verified if the file
    was read or edited, and inferred if it only turned up in a search. A test result is verified if
    the last run agrees and nothing was edited since.
    """
    verdicts = _verdicts(paths or [], session)
    if as_json:
        print_json([_fields(verdict) for verdict in verdicts])
    else:
        for verdict in verdicts:
            _print(verdict)
    if not all(verdict.is_usable for verdict in verdicts):
        raise typer.Exit(1)


def _verdicts(paths: list[Path], session: str | None) -> list[Verdict]:
    with Workspace(read_only=session is None) as workspace:
        if session is None:
            return check_paths(workspace, paths)
        catch_up_recent_sessions(workspace, _CATCH_UP)
        return grade_reports(workspace, paths, session)


def _fields(verdict: Verdict) -> dict[str, object]:
    return {
        "path": verdict.path,
        "kind": verdict.kind,
        "usable": verdict.is_usable,
        "faults": [fault.as_json() for fault in verdict.faults],
        "claims": [claim.as_json() for claim in verdict.claims],
    }


def _print(verdict: Verdict) -> None:
    say(f"{verdict.path}: {verdict.kind}, {'usable' if verdict.is_usable else 'not usable'}")
    for finding in (*verdict.faults, *verdict.claims):
        say(f"  {finding}")
