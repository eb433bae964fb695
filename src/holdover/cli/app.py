"""The `holdover` command, and the one place where its errors become a line on stderr."""

import importlib
import io
import os
import pkgutil
import sqlite3
import sys
from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from holdover.cli import commands
from holdover.cli.output import PANELS
from holdover.store.errors import DISK_FULL, HoldoverError, is_disk_full


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        """The help shows each group where its first command comes."""
        named: dict[str, Any] = dict(self.commands)
        return sorted(named, key=lambda name: PANELS.index(named[name].rich_help_panel))


def build(command: str = "") -> typer.Typer:
    """The application. Where a module is named after the command, only that one is imported."""
    app = typer.Typer(
        name="holdover", cls=_Commands, no_args_is_help=True, add_completion=False,
        pretty_exceptions_enable=False, rich_markup_mode="markdown",
    )  # fmt: skip
    app.callback()(_options)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [command] if command in names else names:
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
    return app


def run() -> None:
    """Run the command that the arguments name."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # users' text must print in any locale
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        try:
            build("".join(sys.argv[1:2]))(prog_name="holdover")
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # a reader such as `head` has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again
        sys.exit(1)
    except HoldoverError as error:
        sys.exit(f"holdover: {error}")
    except (sqlite3.Error, OSError) as error:
        sys.exit(f"holdover: {_explain(error)}")


def _explain(error: sqlite3.Error | OSError) -> str:
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, sqlite3.Error):
        return f"the database failed ({error}); run `holdover doctor`"
    where = f": {error.filename}" if error.filename else ""
    return f"{error.strerror or error}{where}; check the path and its permissions"


def _print_version(asked: bool) -> None:
    if asked:
        print(f"holdover {version('holdover')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A local memory for AI coding agents."""
