"""Which project a folder belongs to.

The answers are kept in small files, not in a database, so that a rule can be found and
enforced while the databases are locked or damaged.

A checkout is recognised by git's common directory, else by its origin URL, else by a first commit
whose old folder is gone. No tracked file can choose the project.
"""

import os
from contextlib import suppress

from holdover.store.errors import HoldoverError
from holdover.store.files import load_state, names_in, save_state
from holdover.store.ids import stable_id
from holdover.store.repository import Checkout

_GIT_TIMEOUT = 0.5  # seconds; the walk to the first commit is long in a huge repository


class Project:
    """What is known of a project: the places, origins and first commits that it was seen with."""

    def __init__(self, home: str, project_id: str) -> None:
        self.id = project_id
        self.folder = os.path.join(home, "projects", project_id)
        known = load_state(os.path.join(self.folder, "project.json")) or {}
        self.places: list[str] = known.get("places", [])
        self.origins: list[str] = known.get("origins", [])
        self.first_commits: list[str] = known.get("first_commits", [])

    def save(self) -> None:
        """Write the project's description."""
        known = {name: getattr(self, name) for name in ("places", "origins", "first_commits")}
        save_state(os.path.join(self.folder, "project.json"), known)


def all_projects(home: str) -> list[Project]:
    """Every project in a home."""
    return [Project(home, name) for name in names_in(os.path.join(home, "projects"))]


def find_project(home: str, prefix: str) -> Project:
    """The project whose id is, or uniquely starts with, the prefix."""
    found = [project for project in all_projects(home) if project.id.startswith(prefix)]
    found = [project for project in found if project.id == prefix] or found
    if len(found) != 1:
        problem = "Several projects start" if found else "No project starts"
        raise HoldoverError(f"{problem} with {prefix!r}; see `holdover project list`")
    return found[0]


def identify(home: str, checkout: Checkout, *, register: bool = True) -> str:
    """The id of the checkout's project."""
    known = load_state(_place_file(home, checkout.place)) or {}
    if known.get("fingerprint") == _fingerprint(checkout):
        return str(known["project"])
    first_commits = _first_commits(checkout)
    project_id = _recognise(home, checkout, known.get("project"), first_commits)
    project_id = project_id or name_project(checkout, *first_commits[:1])
    if register:
        with suppress(OSError):  # the id is derived, so it will be the same later
            _join(home, checkout, project_id, first_commits)
    return project_id


def name_project(checkout: Checkout, salt: str = "") -> str:
    """A new project's id. With an origin it is the same on every machine."""
    source = checkout.origin or checkout.place
    name = source.replace(os.sep, "/").rpartition("/")[2].lower()
    slug = "".join(c if c.isascii() and c.isalnum() else "-" for c in name).strip("-")[:30]
    return f"{slug or 'project'}-{stable_id(checkout.origin or source + salt)[:6]}"


def link(home: str, checkout: Checkout, project_id: str) -> None:
    """Move a checkout to another project."""
    for project in all_projects(home):
        if checkout.place in project.places:
            project.places.remove(checkout.place)
            project.save()
    _join(home, checkout, project_id, _first_commits(checkout))


def _recognise(home: str, checkout: Checkout, previous: str | None, commits: list[str]) -> str:
    origin = checkout.origin
    if previous:
        before = Project(home, previous).first_commits
        if not before or not checkout.git_dir or set(before) & set(commits):
            return previous
    projects = all_projects(home)
    for project in projects:
        if origin in project.origins or origin in project.places:
            return project.id
    for project in projects:
        moved = not all(map(os.path.exists, project.places))
        another_fork = origin and project.origins
        if moved and not another_fork and set(project.first_commits) & set(commits):
            return project.id
    return ""


def _join(home: str, checkout: Checkout, project_id: str, commits: list[str]) -> None:
    project = Project(home, project_id)
    project.places = sorted({checkout.place, *filter(os.path.exists, project.places)})
    project.origins = sorted({checkout.origin, *project.origins} - {""})
    project.first_commits = sorted({*commits, *project.first_commits})
    project.save()
    known = {"project": project_id, "fingerprint": _fingerprint(checkout)}
    save_state(_place_file(home, checkout.place), known)


def _first_commits(checkout: Checkout) -> list[str]:
    listed = checkout.git("rev-list", "--max-parents=0", "HEAD", timeout=_GIT_TIMEOUT)
    return sorted(listed.split())


def _fingerprint(checkout: Checkout) -> str:
    """Changes when the place holds another repository, or gains an origin or a first commit."""
    if not checkout.common_dir:
        return ""
    try:
        born = os.stat(os.path.join(checkout.common_dir, "description")).st_mtime_ns
    except OSError:
        born = 0
    has_commits = os.path.exists(os.path.join(checkout.common_dir, "logs"))
    return f"{born} {has_commits} {checkout.origin}"


def _place_file(home: str, place: str) -> str:
    return os.path.join(home, "places", stable_id(os.fsencode(place)))
