"""`holdover index`."""

from __future__ import annotations

import gc

import typer

from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.journal.settings import is_excluded
from holdover.steps import run_steps
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=MEMORY)
def index(as_json: AsJson = False) -> None:
    """Catch up on past transcripts, git history, cartridges and vectors. Safe to interrupt."""
    from collections import Counter

    from rich.console import Console
    from rich.text import Text

    gc.set_threshold(50_000)  # millions of short-lived objects, and hardly a cycle among them
    counts: Counter[str] = Counter()
    with Workspace() as workspace, Console(stderr=True).status("Indexing") as status:
        if is_excluded(workspace.config, workspace.root):
            raise HoldoverError(f"{workspace.root} is excluded; take it out of journal.exclude")
        for done in run_steps("index", workspace, lambda line: status.update(Text(line))):
            counts.update(done)
    if as_json:
        print_json(counts)
        return
    news = [f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items() if count]
    say(f"Indexed {', '.join(news)}." if news else "The index is up to date.")
