"""`holdover remember`."""

import os
from typing import Annotated

import typer

from holdover.cli.consent import is_person
from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.lessons.study import learn_from_quote, quoted_proposal
from holdover.memory import model
from holdover.memory.remember import describe_saved, remember, shell_thread
from holdover.memory.show import memory_entry
from holdover.promotion.lookup import still_promoted
from holdover.store.workspace import Workspace

app = typer.Typer()


@app.command("remember", rich_help_panel=MEMORY)
def remember_command(
    text: Annotated[list[str], typer.Argument(help="One statement that stands by itself.")],
    type: Annotated[
        str | None, typer.Option(help=f"{', '.join(model.TYPES)}. Default: by its wording.")
    ] = None,
    scope: Annotated[
        str | None, typer.Option(help="project (the default), or user for every project.")
    ] = None,
    context: Annotated[str, typer.Option(help="Why, or when it applies.")] = "",
    tags: Annotated[list[str] | None, typer.Option("--tag", help="Repeatable.")] = None,
    files: Annotated[
        list[str] | None, typer.Option("--file", help="A file that it is about. Repeatable.")
    ] = None,
    supersedes: Annotated[
        str | None, typer.Option(metavar="ID", help="The memory that this one corrects.")
    ] = None,
    quote: Annotated[
        str, typer.Option(help="The user's exact words that taught it, to save it as a lesson.")
    ] = "",
    yes: Annotated[
        bool, typer.Option("--yes", help="Save it as your own word without a terminal.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Save a memory. Without a terminal or --yes it counts as the agent's.

    A near duplicate is counted towards the existing memory. Both are kept if a word is swapped, the
    order changes, or one adds a negation, a number or an identifier.
    """
    with Workspace() as workspace:
        by, thread = model.USER if is_person(yes) else model.AGENT, shell_thread(workspace)
        if quote:
            proposal = quoted_proposal(
                " ".join(text),
                quote,
                type,
                context,
                supersedes,
                scope=scope,
                tags=tags,
                files=files,
            )
            saved = learn_from_quote(workspace, proposal)
        else:
            saved = remember(
                workspace, " ".join(text), by, thread=thread, type=type, scope=scope,
                context=context, tags=tags or (), supersedes=supersedes,
                files=[os.path.abspath(os.path.expanduser(path)) for path in files or ()],
            )  # fmt: skip
        if as_json:
            print_json(memory_entry(workspace, saved.memory) | {"merged": saved.merged})
        else:
            kept = still_promoted(workspace, saved.memory.id) if saved.superseded else []
            say("\n".join([describe_saved(saved), *kept]))
