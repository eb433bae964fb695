"""Which files a law is about."""

from __future__ import annotations

import os

from holdover.formats.globs import glob_matches
from holdover.store.repository import Checkout


def is_glob(entry: str) -> bool:
    """Whether an entry of `applies_to` names files, and not a topic such as `ui` or `ci/cd`."""
    has_extension = "/" in entry and "." in entry
    return (
        "*" in entry or has_extension or entry.endswith("/") or entry.startswith(("/", "~/", "!"))
    )


class Target:
    """A file that a tool call names, seen from the project's root."""

    def __init__(self, absolute: str, root: str) -> None:
        prefix = os.path.join(root, "")
        self.absolute = absolute.replace(os.sep, "/")
        self.is_inside = os.path.normcase(absolute).startswith(os.path.normcase(prefix))
        self.name = self.absolute[len(prefix) :] if self.is_inside else self.absolute

    def is_in(self, globs: list[str]) -> bool:
        """Whether the globs cover it. The last that matches decides, and `!` makes an exception."""
        for glob in reversed(globs):
            if self._matches(glob.removeprefix("!")):
                return not glob.startswith("!")
        return False

    def _matches(self, glob: str) -> bool:
        if glob.startswith("~/"):
            glob = os.path.expanduser(glob).replace(os.sep, "/")
            return glob_matches(glob, self.absolute.lstrip("/"))
        return (self.is_inside or glob.startswith("/")) and glob_matches(
            glob, self.name.lstrip("/")
        )


def targets(path: str, cwd: str, root: str) -> list[Target]:
    """The file that is really reached, and the name it was reached by if a link is between."""
    named = os.path.abspath(os.path.join(cwd, os.path.expanduser(path)))
    reached, checkout = os.path.realpath(named), Checkout(os.path.dirname(named))
    if checkout.root != root and checkout.place == Checkout(root).place:
        root = checkout.root  # another worktree of this repository, as subagents often have
    real, link = Target(reached, root), Target(named, root)
    return [real, link] if link.is_inside and link.name != real.name else [real]
