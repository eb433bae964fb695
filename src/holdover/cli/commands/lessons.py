"""`holdover lessons`: list, confirm, reword and reject."""

from typing import Annotated

import typer

from holdover.cli.consent import Yes, require_consent
from holdover.cli.output import MEMORY, AsJson, print_json, say
from holdover.lessons import review, store
from holdover.lessons.render import line_of
from holdover.lessons.status import lesson_json
from holdover.maintenance.forget import forget_memory
from holdover.memory.model import USER, Memory
from holdover.memory.show import quotes_of
from holdover.packing.items import clip
from holdover.promotion.lookup import still_promoted
from holdover.store.ids import short
from holdover.store.workspace import Workspace

app = typer.Typer()
group = typer.Typer()
app.add_typer(group, name="lessons", rich_help_panel=MEMORY)

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids from `holdover lessons`.")]


@group.callback(invoke_without_command=True)
def lessons(context: typer.Context, as_json: AsJson = False) -> None:
    """List what your agent has been taught, the most repeated first."""
    if context.invoked_subcommand:
        return
    with Workspace(read_only=True) as workspace:
        found = store.lessons_in_force(workspace)
        if as_json:
            print_json([lesson_json(workspace, lesson) for lesson in found])
        elif found:
            print_lessons(workspace, found)
        else:
            say("There are no lessons yet. `holdover learn` finds them in your past messages.")


@group.command()
def confirm(ids: Ids, yes: Yes = False) -> None:
    """Vouch for lessons as they are worded."""
    with Workspace() as workspace:
        for lesson in [review.find_lesson(workspace, prefix) for prefix in ids]:
            require_consent(f"Confirm {lesson.content!r}?", yes)
            review.confirm(workspace, lesson)
            say(line_of(lesson))


@group.command()
def reword(
    prefix: Annotated[str, typer.Argument(metavar="ID", help="An id from `holdover lessons`.")],
    text: Annotated[list[str], typer.Argument(help="Your own wording.")],
    yes: Yes = False,
) -> None:
    """Put a lesson in your own words, which confirms it."""
    with Workspace() as workspace:
        lesson = review.find_lesson(workspace, prefix)
        require_consent(f"Replace {lesson.content!r}?", yes)
        review.reword(workspace, lesson, " ".join(text))
        say("\n".join([line_of(lesson), *still_promoted(workspace, lesson.id)]))


@group.command()
def reject(ids: Ids, yes: Yes = False) -> None:
    """Take lessons out of use, and never learn them again."""
    with Workspace() as workspace:
        for lesson in [review.find_lesson(workspace, prefix) for prefix in ids]:
            require_consent(f"Reject {lesson.content!r}?", yes)
            forget_memory(workspace, lesson, USER)
            done = f"Rejected it. `holdover forget --undo {short(lesson.id)}` brings it back."
            say("\n".join([done, *still_promoted(workspace, lesson.id)]))


def print_lessons(workspace: Workspace, found: list[Memory]) -> None:
    """Each lesson with its latest quote."""
    for lesson in found:
        say(line_of(lesson))
        times = store.times_said(workspace, lesson)
        for said in quotes_of(workspace, lesson)[-1:]:
            often = f", in {times} sessions" if times > 1 else ""
            say(f"    “{clip(said['text'], 140)}” ({said['time'][:10]}{often})")
    say("\nReview them with `holdover lessons confirm ID`, `reword ID TEXT` or `reject ID`.")
