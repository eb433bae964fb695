"""`holdover index`."""

import gc

import typer
from rich.console import Console
from rich.text import Text

from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.journal.pauses import require_recordable
from holdover.pipeline.index import index_all
from holdover.store.logs import log_path
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=MEMORY)
def index(as_json: AsJson = False) -> None:
    """Catch up on past transcripts, git history, cartridges and vectors. Safe to interrupt."""
    gc.set_threshold(50_000)  # millions of short-lived objects, and hardly a cycle among them
    with Workspace() as workspace, Console(stderr=True).status("Indexing") as status:
        require_recordable(workspace)
        counts = index_all(workspace, lambda line: status.update(Text(line)))
    if as_json:
        print_json(counts)
        return
    skipped = [
        f"{name}: {count:,}"
        for name in ("transcripts", "records")
        if (count := counts.pop(f"skipped_{name}"))
    ]
    news = [f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items() if count]
    say(f"Indexed {', '.join(news)}." if news else "The index is up to date.")
    if skipped:
        say(f"Skipped, as unreadable, {', '.join(skipped)}. {log_path(workspace.home)} names them.")
