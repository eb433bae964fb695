"""`holdover demo`."""

import tempfile
from pathlib import Path

import typer
from rich.console import Console
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from holdover.cli.output import SET_UP
from holdover.demo import play_demo
from holdover.hosts.claude_code.demo import FACTS, SUMMARY

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def demo() -> None:
    """See a compaction with and without Holdover. Needs no agent and changes nothing."""
    with tempfile.TemporaryDirectory() as home:
        restored = play_demo(Path(home))
    table = Table("What the next step needs", "In the summary", "Restored")
    for fact, words in FACTS.items():
        marks = ["[green]yes" if words in text else "[red]lost" for text in (SUMMARY, restored)]
        table.add_row(fact, *marks)
    console = Console(width=min(100, Console().width))
    console.print("A made-up session was played through the real hook, and then compacted.\n")
    console.print(Panel(Text(SUMMARY), title="A typical summary", title_align="left"))
    console.print(Panel(Text(restored), title="What Holdover put back", title_align="left"))
    console.print(table)
    console.print("\nTo have this in your own sessions, run `holdover install`.")
