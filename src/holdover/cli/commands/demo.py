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
from holdover.hosts.claude_code.demo import FACTS, REMARK, SUMMARY

app = typer.Typer()


@app.command(rich_help_panel=SET_UP)
def demo() -> None:
    """See what an agent is taught and what a compaction loses. Needs no agent, changes nothing."""
    with tempfile.TemporaryDirectory() as home:
        output = play_demo(Path(home))
    table = Table("What the next step needs", "In this summary", "Restored")
    for fact, words in FACTS.items():
        found = [words in text for text in (SUMMARY, output.restored)]
        table.add_row(fact, *("[green]yes" if is_there else "[red]lost" for is_there in found))
    console = Console(width=min(100, Console().width), highlight=False)
    console.print(
        "Three made-up sessions were played through the real hook. No model was called.\n\n"
        f"In the first, the user said “{REMARK}” and the agent saved that as a lesson. "
        "In the first two, `pytest` was not found and `uv run pytest` worked.\n"
    )
    console.print(_panel("What the third session starts with", output.opening))
    console.print(
        "\nThe third session was then compacted. This summary is made up, and shorter than a real "
        "one. A real summary keeps more.\n"
    )
    console.print(_panel("The summary", SUMMARY))
    console.print(_panel("What Holdover put back", output.restored))
    console.print(table)
    console.print("\nTo have this in your own sessions, run `holdover install`.")


def _panel(title: str, text: str) -> Panel:
    return Panel(Text(text), title=title, title_align="left")
