"""`holdover context`."""

from typing import Annotated

import typer

from holdover.cli.output import CARTRIDGES, AsJson, print_json, say
from holdover.context.assemble import assemble
from holdover.context.budget import Context, context_json
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command(rich_help_panel=CARTRIDGES)
def context(
    task: Annotated[str, typer.Argument(help="What is to be done.")],
    budget: Annotated[int, typer.Option(help="The most tokens to print.")] = 30_000,
    explain: Annotated[
        bool, typer.Option("--explain", help="Print each item's score, size and fate instead.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Assemble the laws, skills and memories that a task needs.

    The constitution and the core skills come first, in up to a third and a quarter of the budget.
    That text is the same for every task, so a prompt cache can reuse it. The constitution takes at
    most 3,000 tokens unless its hard laws need more, and the working state and memories at most
    8,000. Matching skills get the rest. Text is shortened before it is dropped, and each cut is
    logged.
    """
    with Workspace() as workspace:
        assembled = assemble(workspace, task, budget=budget)
    if as_json:
        print_json(context_json(assembled))
    elif explain:
        _explain(assembled)
    elif assembled.text:
        say(assembled.text)
    else:
        reason = "fits this budget" if assembled.items else "is known that bears on this task"
        typer.echo(f"Nothing {reason}.", err=True)


def _explain(assembled: Context) -> None:
    say(f"{'pack':8}{'score':>7}{'tokens':>8}  {'fate':11}item")
    for item in assembled.items:
        say(f"{item.pack:8}{item.score:7.2f}{item.tokens:8}  {item.fate:11}{item.id}")
    say(f"{assembled.tokens} of {assembled.budget} tokens, headings included.")
