"""`holdover promote`."""

import json
from typing import Annotated

import typer

from holdover.cli.consent import Yes, is_person, require_consent
from holdover.cli.output import CARTRIDGES, AsJson, print_json, say
from holdover.constitution.propose import propose_check
from holdover.constitution.replay import replay_check
from holdover.memory.model import AGENT, USER
from holdover.promotion import promote
from holdover.promotion.candidates import LAW
from holdover.promotion.file_changes import Target
from holdover.promotion.render import render_candidate, render_candidates, render_decision
from holdover.promotion.table import PROMOTED
from holdover.recall.search import read_open_transcripts
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

app = typer.Typer()
group = typer.Typer()
app.add_typer(group, name="promote", rich_help_panel=CARTRIDGES)

Id = Annotated[str, typer.Argument(metavar="ID", help="An id that `holdover promote` showed.")]
Share = Annotated[bool, typer.Option("--share", help="Write to the repository's .holdover/.")]
To = Annotated[
    str, typer.Option("--to", metavar="FILE", help="Write to a block of AGENTS.md or CLAUDE.md.")
]


@group.callback(invoke_without_command=True)
def promote_command(
    context: typer.Context,
    apply: Annotated[bool, typer.Option("--apply", help="Promote those that are ready.")] = False,
    since_days: Annotated[int, typer.Option(help="Consider what was seen in so many days.")] = 7,
    share: Share = False,
    to: To = "",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Turn what keeps recurring into laws, patterns and skills. Without --apply, only show it."""
    if name := context.invoked_subcommand:
        if apply or share or to or yes or as_json:
            raise HoldoverError(f"An option before `{name}` would be ignored; put it after")
        return
    target = Target(share, file=to)
    if apply and target.is_shared:
        require_consent("Write the ready candidates, and your words, to the repository?", yes)
    with Workspace() as workspace:
        read_open_transcripts(workspace)
        if apply:
            found = promote.promote(workspace, _who(yes), since_days, target=target)
        else:
            found = promote.review(workspace, since_days, target=target)
        in_force = promote.in_force(workspace)
    if as_json:
        print_json({"candidates": found, "promotions": [one.as_json() for one in in_force]})
        return
    if in_force and not apply:
        say("\n".join(map(render_decision, in_force)) + "\n")
    say(render_candidates(found, since_days))


@group.command()
def accept(
    prefix: Id,
    text: Annotated[str | None, typer.Option(help="Your own wording for it.")] = None,
    hard: Annotated[bool, typer.Option("--hard", help="Make it a hard law.")] = False,
    share: Share = False,
    to: To = "",
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Promote a candidate whatever its score, make a lesson a law, or share a private promotion."""
    with Workspace() as workspace:
        candidate = promote.find_candidate(workspace, prefix, Target(share, hard, to))
        standing = [d for d in promote.decisions(workspace, candidate.id) if d.state == PROMOTED]
        hard = hard or (not to and any(decision.hard for decision in standing))
        target = Target(share, hard, to)
        words = text or candidate.text
        if candidate.kind == LAW and not to and (check := propose_check(words)):
            tried = replay_check(workspace, check).summary()
            say(f"Its check is {json.dumps(check)}. As a hard law:\n{tried}", aside=as_json)
        how = " as a hard law" * hard + " in the repository" * share
        how += ", quoting your messages" * (share and not text)
        how = f" to {to}" if to else how
        require_consent(f"Promote {words!r}{how}?", yes)
        done = promote.accept(workspace, prefix, USER, wording=text, target=target)
    print_json(done) if as_json else say(render_candidate(done))


@group.command()
def reject(prefix: Id, yes: Yes = False, as_json: AsJson = False) -> None:
    """Never propose a candidate again, in any wording."""
    with Workspace() as workspace:
        done = promote.reject(workspace, prefix, _who(yes))
    print_json(done) if as_json else say(f"Rejected [{short(done['id'])}] {done['text']}")


@group.command()
def undo(prefix: Id, yes: Yes = False, as_json: AsJson = False) -> None:
    """Remove one promotion, and leave every other line of its file."""
    with Workspace() as workspace:
        done = promote.undo(workspace, prefix, _who(yes))
    diff = done["diff"] or "It was no longer in its file."
    print_json(done) if as_json else say(f"Undid [{short(done['id'])}].\n{diff}")


def _who(yes: bool) -> str:
    return USER if is_person(yes) else AGENT
