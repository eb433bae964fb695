"""`holdover hook`, listed here for `--help`. `__main__` runs it without loading the CLI."""

from typing import Annotated

import typer

from holdover.cli.output import SET_UP

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def hook(host: Annotated[str, typer.Option(help="The host that calls.")]) -> None:
    """What hosts run: reads an event on stdin, prints a reply, and always exits 0."""
    raise typer.BadParameter(f"`hook --host {host}` must be the first arguments")
