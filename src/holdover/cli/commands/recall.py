"""`holdover recall`."""

from typing import Annotated

import typer

from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.recall import search
from holdover.recall.render import describe_hits
from holdover.store.workspace import Workspace

app = typer.Typer()


# An unknown option is part of the question: people search for `--force` too.
@app.command(rich_help_panel=MEMORY, context_settings={"ignore_unknown_options": True})
def recall(
    question: Annotated[
        list[str] | None, typer.Argument(help="Any words. Without them: the newest entries.")
    ] = None,
    limit: Annotated[int, typer.Option(help="The most hits to print.")] = 10,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", help="memory, turn, commit, command, handoff, or a memory's type. Repeatable."
        ),
    ] = None,
    scope: Annotated[str | None, typer.Option(help="project or user. Default: both.")] = None,
    file: Annotated[str | None, typer.Option(help="Only what concerns a file or folder.")] = None,
    outcome: Annotated[str | None, typer.Option(help="Only handoffs with this outcome.")] = None,
    since: Annotated[str | None, typer.Option(help="A date, or an age such as 3d.")] = None,
    until: Annotated[str | None, typer.Option(help="A date, or an age such as 3d.")] = None,
    as_json: AsJson = False,
) -> None:
    """Search memories, past conversations, commits and the commands that worked.

    Commits are those that lead to HEAD. Of a message over 40,000 characters, the start and the end
    are indexed. Commands and errors are looked up in the latest 100,000 journal events. In JSON,
    `text` is the message that matched and `episode` has the rest.
    """
    with Workspace(read_only=True) as workspace:
        search.freshen(workspace)
        hits = search.recall(
            workspace, " ".join(question or ()), limit=limit, types=types or (), scope=scope,
            file=file, outcome=outcome, since=since, until=until, episodes=True,
        )  # fmt: skip
        is_empty = not search.status(workspace)["searchable"]
    if as_json:
        print_json([hit.as_json() for hit in hits])
    elif hits:
        say(describe_hits(hits))
    else:
        say("Nothing is indexed yet; run `holdover index`." if is_empty else "Nothing found.")
