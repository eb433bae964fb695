"""`holdover learn`."""

import signal
import sys
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from holdover.cli.commands.lessons import print_lessons
from holdover.cli.consent import Yes, require_consent
from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.journal.pauses import is_switched_off
from holdover.lessons.background import learn_in_background
from holdover.lessons.hooks import UNANNOUNCED
from holdover.lessons.models import Model, choose_model
from holdover.lessons.prompt import Batch, batch_of
from holdover.lessons.save import Outcome
from holdover.lessons.status import lesson_json
from holdover.lessons.store import lessons_in_force
from holdover.lessons.study import Report, study, waiting
from holdover.pipeline.index import index_all
from holdover.search.index import write_state
from holdover.store import settings
from holdover.store.config_edit import set_user_keys
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.text.plurals import counted

app = typer.Typer()

_SENT = "what you typed, without secrets, and the last words of the agent before each message"


@app.command(rich_help_panel=MEMORY)
def learn(
    agent: Annotated[
        str,
        typer.Option(help="Ask this agent's small model: claude-code, codex, gemini, opencode."),
    ] = "",
    command: Annotated[
        str, typer.Option(metavar="CMD", help="Ask a command: prompt on stdin, answer on stdout.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print what would be sent, and send nothing.")
    ] = False,
    automatic: Annotated[
        bool | None,
        typer.Option(help="From now on, learn by itself from idle sessions, or do not."),
    ] = None,
    yes: Yes = False,
    as_json: AsJson = False,
    background: Annotated[bool, typer.Option("--background", hidden=True)] = False,
) -> None:
    """Have a model find the lessons in your messages. Safe to interrupt.

    Each batch is saved whole. A lesson without a true quote is dropped. A failed or timed-out call
    ends the run and leaves its messages for the next, and so does a second answer that holds no
    lessons' JSON. Of a long message, the first 1,500 and the last 500 characters are sent.

    The least that a command must answer is `{"lessons": [{"statement": "Docker is not available.",
    "evidence": [{"quote": "no Docker in here"}]}]}`.
    """
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the model is ended too
    with Workspace() as workspace:
        if background:
            learn_in_background(workspace)
        elif automatic is not None and not dry_run:
            set_automatic(workspace, automatic, agent, command, yes)
        else:
            _learn(workspace, agent, command, dry_run, yes, as_json)


def set_automatic(workspace: Workspace, on: bool, agent: str, command: str, yes: bool) -> None:
    """Record the user's standing consent, or take it back."""
    values: dict[str, object] = {settings.LEARN_AUTOMATIC.key: on}
    if on:
        model = choose_model(workspace.config, agent=agent, command=command)
        require_consent(f"{describe_automatic(workspace, model)} Agree?", yes)
        values |= {settings.LEARN_AGENT.key: model.agent, settings.LEARN_COMMAND.key: model.command}
    set_user_keys(workspace.config, values)
    say(f"Learning {'now runs by itself' if on else 'runs only on request'}.")


def describe_automatic(workspace: Workspace, model: Model) -> str:
    """What the user is asked to agree to."""
    cap = settings.LEARN_DAILY_TOKENS.of(workspace.config)
    return (
        f"After each session, in every project, Holdover will send {model} {_SENT}: at most "
        f"{cap:,} tokens a day. {model.also_sends}"
    ).strip()


def _learn(
    workspace: Workspace, agent: str, command: str, dry_run: bool, yes: bool, as_json: bool
) -> None:
    if is_switched_off(workspace, ""):
        raise HoldoverError("Holdover is switched off here; `holdover status` says how")
    console = Console(stderr=True)
    with console.status("Indexing") as status:
        index_all(workspace, lambda line: status.update(Text(line)))
    batches = [batch_of(workspace, run) for run in waiting(workspace)]
    if dry_run:
        _preview(workspace, batches, agent, command, as_json)
        return
    report = Report()
    if batches:
        model = choose_model(workspace.config, agent=agent, command=command)
        require_consent(f"{_size(batches)} go to {model}: {_SENT}. {model.also_sends} Send?", yes)
        with console.status("Learning") as status:

            def show_progress(batch: Batch, left: int) -> bool:
                status.update(Text(f"Asking {model}: {left} of {len(batches)} batches to go"))
                return True

            try:
                study(workspace, model, report, may_send=show_progress)
            except HoldoverError as error:
                kept = f"{report.messages:,} messages were studied before that, and the rest wait"
                raise HoldoverError(f"{error} ({kept})") from None
    _print_report(workspace, report, as_json)


def _preview(
    workspace: Workspace, batches: list[Batch], agent: str, command: str, as_json: bool
) -> None:
    try:
        model = choose_model(workspace.config, agent=agent, command=command)
        receiver, also_sends = str(model), model.also_sends
    except HoldoverError:
        if agent:
            raise
        receiver, also_sends = "the model that you choose with --agent or --command", ""
    if as_json:
        fields = [
            {"messages": len(b.messages), "tokens": b.tokens, "prompt": b.prompt} for b in batches
        ]
        print_json({"model": receiver, "batches": fields})
        return
    for number, batch in enumerate(batches, 1):
        say(f"----- Batch {number} of {len(batches)} -----\n{batch.prompt}")
    say(f"{_size(batches)} would go to {receiver}. {also_sends}".strip())
    say("Each batch also gets the lessons from those before it. Nothing was sent.")


def _size(batches: list[Batch]) -> str:
    messages, tokens = sum(len(b.messages) for b in batches), sum(b.tokens for b in batches)
    parts = counted(len(batches), "batch", "batches")
    return f"{counted(messages, 'message')}, about {tokens:,} tokens in {parts},"


def _print_report(workspace: Workspace, report: Report, as_json: bool) -> None:
    new = {one.lesson.id for one in report.saved if one.lesson and one.outcome == Outcome.NEW}
    lessons = [lesson for lesson in lessons_in_force(workspace) if lesson.id in new]
    if lessons:
        write_state(workspace.db, UNANNOUNCED, 0)
    if as_json:
        print_json({
            "messages": report.messages, "tokens": report.tokens,
            "outcomes": {str(outcome): report.counts[outcome] for outcome in Outcome},
            "lessons": [lesson_json(workspace, lesson) for lesson in lessons],
        })  # fmt: skip
        return
    say(str(report) if report.messages else "No message is waiting to be studied.")
    if lessons:
        print_lessons(workspace, lessons)
