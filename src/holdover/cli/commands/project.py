"""`holdover project`."""

from typing import Annotated

import typer

from holdover.cli.output import SET_UP, AsJson, print_json, say
from holdover.maintenance.relink import relink
from holdover.store import projects
from holdover.store.errors import HoldoverError
from holdover.store.files import size_of
from holdover.store.ids import new_id
from holdover.store.workspace import Workspace

app = typer.Typer()
project = typer.Typer(no_args_is_help=True, help="List projects, or move a folder to another.")
app.add_typer(project, name="project", rich_help_panel=SET_UP)


@project.command("list")
def list_projects(as_json: AsJson = False) -> None:
    """List every project; * marks this folder's."""
    workspace = Workspace(read_only=True)
    known = projects.all_projects(workspace.home)
    if as_json:
        print_json([
            {"id": one.id, "current": one.id == workspace.project_id, "folders": one.places,
             "origins": one.origins, "bytes": size_of(one.folder)}
            for one in known
        ])  # fmt: skip
        return
    for one in known:
        mark = "*" if one.id == workspace.project_id else " "
        say(f"{mark} {one.id:38}{size_of(one.folder) / 1e6:8.1f} MB  {', '.join(one.places)}")
    if not known:
        say("No projects yet. One is added when an agent first runs in its folder.")


@project.command()
def link(
    project_id: Annotated[str | None, typer.Argument(metavar="ID", help="The project.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Make it a project of its own.")] = False,
) -> None:
    """Make this folder part of another project, where Holdover judged wrongly."""
    if new == bool(project_id):
        raise HoldoverError("Give a project's id or --new; see `holdover project list`")
    with Workspace() as workspace:
        if project_id:
            target = projects.find_project(workspace.home, project_id).id
        else:
            target = f"{workspace.project_id.rpartition('-')[0]}-{new_id()[:6]}"
        say("\n".join(relink(workspace, target)))
