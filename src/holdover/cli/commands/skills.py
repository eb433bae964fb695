"""`holdover skills`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import typer

from holdover.cli.output import CARTRIDGES, AsJson, print_json, say
from holdover.feedback.statistics import skill_statistics, skill_table, unused
from holdover.hosts.registry import in_agent_shell
from holdover.packing.items import clip
from holdover.skills.compile import write_renderings
from holdover.skills.library import SkillLibrary
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

app = typer.Typer()
skills = typer.Typer(no_args_is_help=True, help="List, show, match and compile skills.")
app.add_typer(skills, name="skills", rich_help_panel=CARTRIDGES)

_MARKS = ("core", "manual", "stale")
_NEAR_MISSES = 5


@skills.command("list")
def list_skills(as_json: AsJson = False) -> None:
    """List the skills that are installed for this project."""
    with _library() as library:
        core = library.core()
        rows = [library.describe(skill, skill in core) for skill in library.catalog.skills()]
        _warn(library)
    if as_json:
        print_json(rows)
        return
    width = max((len(row["name"]) for row in rows), default=0)
    for row in rows:
        marks = ", ".join([row["origin"], *filter(row.get, _MARKS)])
        say(f"{row['name']:{width}}  {marks:16}  {clip(row['summary'], 70)}")
    if not rows:
        say("No skills are installed. Put one in ~/.holdover/skills/NAME/SKILL.md.")


@skills.command()
def show(
    name: Annotated[str, typer.Argument(help="The skill's name.")],
    mode: Annotated[Literal["minimal", "compact", "full"], typer.Option(help="The size.")] = "full",
    as_json: AsJson = False,
) -> None:
    """Print a skill."""
    with _library() as library:
        skill = library.get(name, for_agent=in_agent_shell())
        if as_json:
            row = library.describe(skill, skill in library.core())
            print_json(row | {"mode": mode, "text": skill.renderings[mode]})
        else:
            say(library.render(skill, mode))


@skills.command()
def match(
    prompt: Annotated[str, typer.Argument(help="What a user might type.")], as_json: AsJson = False
) -> None:
    """Say which skills a prompt calls for, and why."""
    with _library() as library:
        rows = [found.as_json() for found in library.match(prompt)]
        _warn(library)
    acting = [row for row in rows if row["action"] != "none"]
    rows = acting + [row for row in rows if row["action"] == "none"][:_NEAR_MISSES]
    if as_json:
        print_json(rows)
        return
    if not acting:
        say("No skill would be named.")
    for row in rows:
        verdict = f"ruled out: {row['veto']}" if row["veto"] else row["action"]
        required = ", required before any edit" if row["required"] else ""
        say(f"{row['name']}  {row['confidence']:.2f}  {verdict}{required}")
        for reason in row["reasons"]:
            say(f"  {reason}")


@skills.command("compile")
def compile_skills(
    names: Annotated[
        list[str] | None, typer.Argument(help="Names or files. Default: all but the hosts' skills.")
    ] = None,
) -> None:
    """Write each skill's renderings into its file, with a hash that tells when they are stale.

    Unless the author wrote one, `minimal` is the description's first sentence, in 50 tokens, and
    `compact` adds the steps, in 200. A rendering marked `compiled: true` is Holdover's. Remove that
    line to make it yours, and it is never replaced.
    """
    with _library() as library:
        files = library.files_to_compile(names or [])
    failures = 0
    for path, within in files:
        try:
            say(f"{path}: {'compiled' if write_renderings(path, within) else 'up to date'}")
        except HoldoverError as error:
            print(f"holdover: {error}", file=sys.stderr)
            failures += 1
    if not files:
        say("Holdover's folders hold no skills. Name one to compile it.")
    raise typer.Exit(bool(failures))


@skills.command()
def stats(
    only_unused: Annotated[bool, typer.Option("--unused", help="Only those never used.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show how often each skill was loaded and used in this project, and how that went."""
    with Workspace() as workspace, SkillLibrary(workspace) as library:
        figures = skill_statistics(workspace, library.catalog.skills())
    shown = unused(figures) if only_unused else figures
    if as_json:
        print_json(shown)
    else:
        say("Every skill has been used." if figures and not shown else skill_table(shown))


@contextmanager
def _library() -> Iterator[SkillLibrary]:
    with Workspace(read_only=True) as workspace, SkillLibrary(workspace) as library:
        yield library


def _warn(library: SkillLibrary) -> None:
    for fault in library.errors():
        print("".join(filter(str.isprintable, str(fault))), file=sys.stderr)
