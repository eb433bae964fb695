"""`holdover ui`."""

from typing import Annotated

import typer

from holdover.cli.consent import Yes, is_person
from holdover.cli.output import DATA
from holdover.web.server import serve

app = typer.Typer()


@app.command(rich_help_panel=DATA)
def ui(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Do not start a browser.")] = False,
    yes: Yes = False,
) -> None:
    """See and correct this project's memory in a browser, until Ctrl+C."""
    # An agent that starts the page can read its token, so a click there would prove nothing.
    by_person = is_person(yes)
    serve(".", port, may_change=by_person, open_browser=by_person and not no_open)
