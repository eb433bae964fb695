"""`holdover install` and `holdover uninstall`."""

import difflib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated

import typer

from holdover.cli.commands.learn import describe_automatic, set_automatic
from holdover.cli.consent import is_person
from holdover.cli.output import SET_UP, say
from holdover.hosts.install import (
    Edit,
    Installer,
    apply_install,
    apply_uninstall,
    changes,
    load_installer,
)
from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import HOSTS, all_hosts, load_host
from holdover.lessons.models import agents_found, choose_model
from holdover.pipeline.index import index_all
from holdover.store.errors import HoldoverError
from holdover.store.files import names_in
from holdover.store.projects import all_projects
from holdover.store.settings import LEARN_AUTOMATIC, SYNC_URL
from holdover.store.workspace import USUAL_HOME, Workspace, default_home

app = typer.Typer()

HostName = Annotated[
    str | None,
    typer.Option("--host", help=f"{', '.join(HOSTS)}. Default: all found."),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes and make none.")]


@app.command(rich_help_panel=SET_UP)
def install(
    host: HostName = None,
    dry_run: DryRun = False,
    allow_tools: Annotated[
        bool, typer.Option("--allow-tools", help="Let the agent use the read-only tools unasked.")
    ] = False,
) -> None:
    """Add Holdover's hooks and MCP server to your agents' user settings."""
    installers, launcher = _installers(host), Launcher(default_home())
    if not installers:
        raise HoldoverError("No agent was found on this machine; name one with --host")
    can_ask = is_person() and not dry_run
    if can_ask and not allow_tools:
        allow_tools = typer.confirm("Let the agent use Holdover's read-only tools unasked?", True)
    # Every file is read before any is written, so that a faulty one changes nothing.
    plans = [
        (title, installer, changes(installer.install(launcher, allow_tools=allow_tools)))
        for title, installer in installers
    ]
    if dry_run:
        _show([edit for _, _, edits in plans for edit in edits])
        return
    launcher.write()
    for title, installer, edits in plans:
        say(f"{title}: installed." if edits else f"{title}: already installed.")
        for edit in edits:
            backup = apply_install(default_home(), edit)
            say(f"  Changed {edit.path} (backup: {backup})" if backup else f"  Created {edit.path}")
        for step in installer.next_steps() if edits else ():
            say(f"  {step}")
    _offer_index(can_ask)
    _offer_learning(can_ask)


@app.command(rich_help_panel=SET_UP)
def uninstall(host: HostName = None, dry_run: DryRun = False) -> None:
    """Take Holdover out of your agents' settings. Your data stays."""
    plans = [(title, changes(one.uninstall())) for title, one in _installers(host)]
    if dry_run:
        _show([edit for _, edits in plans for edit in edits])
        return
    for title, edits in plans:
        for edit in edits:
            apply_uninstall(default_home(), edit)
        say(f"{title}: removed." if edits else f"{title}: was not installed.")
    say("These remain:")
    say("\n".join(f"  {line}" for line in _left_behind()))


def _left_behind() -> Iterator[str]:
    home = default_home()
    for title, installer in _installers(None):
        with suppress(HoldoverError):  # another agent's faulty file is no concern of this command
            if changes(installer.uninstall()):
                yield f"Holdover's entries in {title}. `holdover uninstall` removes them."
            elif installer.has_plugin():
                yield f"The Holdover plugin in {title}. Remove it there."
    yield f"Your data remains in {home}. Delete that folder to erase it."
    if names_in(backups := os.path.join(home, "settings-backups")):
        yield f"Copies of your agents' earlier settings, which may hold keys, in {backups}."
    places = {place for project in all_projects(home) for place in project.places}
    for folder in sorted(os.path.join(place.removesuffix(".git"), ".holdover") for place in places):
        if os.path.isdir(folder) and folder != home:
            yield f"A repository's own files, in {folder}."
    with Workspace(read_only=True) as workspace:
        if SYNC_URL.of(workspace.config):
            yield "What you have synced, on your team's server."
    variables = sorted(name for name in os.environ if name.startswith("HOLDOVER_"))
    if "HOLDOVER_HOME" in variables and home == os.path.expanduser(USUAL_HOME):
        variables.remove("HOLDOVER_HOME")  # the launcher sets it
    if variables:
        yield f"The environment variables that you set: {', '.join(variables)}."
    yield f"The program, in the Python environment {sys.prefix}. {_how_to_remove()}"


def _how_to_remove() -> str:
    for receipt, tool in (("uv-receipt.toml", "uv tool"), ("pipx_metadata.json", "pipx")):
        if os.path.exists(os.path.join(sys.prefix, receipt)):
            return f"`{tool} uninstall holdover` removes both."
    return "Run `pip uninstall holdover`, or delete the environment if it holds nothing else."


def _installers(name: str | None) -> list[tuple[str, Installer]]:
    hosts = [load_host(name)] if name else all_hosts()
    installers = [
        (host.title, installer) for host in hosts if (installer := load_installer(host.name))
    ]
    if name and not installers:
        raise HoldoverError(f"{name} has no hooks to install; `holdover index` reads its history")
    return [entry for entry in installers if name or entry[1].is_present()]


def _show(edits: list[Edit]) -> None:
    for edit in edits:
        before, after = (edit.before or "").splitlines(), (edit.after or "").splitlines()
        path = str(edit.path)
        say("\n".join(difflib.unified_diff(before, after, path, path, n=0, lineterm="")))
    say("Nothing was changed." if edits else "Nothing to change.")


def _offer_index(can_ask: bool) -> None:
    with Workspace() as workspace:
        question = f"Index the past sessions and commits of {os.path.basename(workspace.root)} now?"
        if can_ask and workspace.checkout.git_dir and typer.confirm(question, True):
            index_all(workspace, say)
        else:
            say("To begin with a project's past sessions and commits, run `holdover index` in it.")


def _offer_learning(can_ask: bool) -> None:
    """The question is asked once: either answer is written to the configuration."""
    with Workspace() as workspace:
        found = agents_found()
        if can_ask and found and LEARN_AUTOMATIC.key not in workspace.config.user:
            choice = f"Learn lessons from your sessions with which agent ({', '.join(found)})?"
            agent = found[0] if len(found) == 1 else typer.prompt(choice, found[0])
            terms = describe_automatic(workspace, choose_model(workspace.config, agent=agent))
            agreed = typer.confirm(f"Holdover can learn what you teach. {terms} Agree?")
            set_automatic(workspace, agreed, agent, "", yes=True)
    say("`holdover learn` in a project lists what its past sessions can teach your agent.")
