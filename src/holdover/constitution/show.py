"""A constitution on request, from the command line or an agent's tool."""

from typing import NamedTuple

from holdover.constitution.load import by_id, consequence
from holdover.constitution.model import ConstitutionFile, Entry
from holdover.constitution.render import render
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace


class Loaded(NamedTuple):
    """A rendering, the files behind it, and what is wrong with them."""

    text: str
    tokens: int
    files: list[str]
    warnings: list[str]
    laws: list[Entry]


def load_constitution(workspace: Workspace, project_id: str | None, mode: str) -> Loaded:
    """Render a project's constitutions, or this project's."""
    sources = by_id(workspace, project_id)
    if not sources:
        cure = "`holdover constitution init` writes one"
        raise HoldoverError(f"This project has no constitution; {cure}")
    if all(source.compiled.data is None for source in sources):
        raise HoldoverError(broken_files(sources)[0])
    packed = render(sources, mode)
    text = packed.text or "The constitution has nothing to show in this mode."
    files = [source.compiled.path for source in sources]
    laws = [entry for source in sources for entry in source.entries if entry.law]
    return Loaded(text, packed.tokens, files, broken_files(sources), laws)


def broken_files(sources: list[ConstitutionFile]) -> list[str]:
    """The first error of each file that has one, and what follows from it."""
    return [
        f"{errors[0]}. {consequence(source.compiled)}"
        for source in sources
        if (errors := [fault for fault in source.compiled.faults if fault.is_error])
    ]
