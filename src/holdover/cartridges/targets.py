"""The files that a tool call names, as the globs of laws and rules see them."""

from __future__ import annotations

import os

from holdover.formats.globs import glob_matches
from holdover.store.repository import Checkout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Target:
    """A file that a tool call names, seen from the project's root."""

    def __init__(self, absolute: str, root: str) -> None:
        prefix = os.path.join(root, "")
        self.absolute = absolute.replace(os.sep, "/")
        self.is_inside = os.path.normcase(absolute).startswith(os.path.normcase(prefix))
        self.name = self.absolute[len(prefix) :] if self.is_inside else self.absolute

    def is_in(self, globs: Sequence[str]) -> bool:
        """Whether the globs cover it. The last that matches decides, and `!` makes an exception."""
        for glob in reversed(globs):
            if self._matches(glob.removeprefix("!")):
                return not glob.startswith("!")
        return False

    def _matches(self, glob: str) -> bool:
        if glob.startswith("~/"):
            glob = os.path.expanduser(glob).replace(os.sep, "/")
            return glob_matches(glob, self.absolute.lstrip("/"))
        is_in_reach = self.is_inside or glob.startswith("/")
        return is_in_reach and glob_matches(glob, self.name.lstrip("/"))


def targets(path: str, cwd: str, root: str) -> list[Target]:
    """The file that is really reached, and the name it was reached by if a link is between."""
    if not path or "\0" in path:
        return []
    named = os.path.abspath(os.path.join(cwd, os.path.expanduser(path)))
    reached, checkout = os.path.realpath(named), Checkout(os.path.dirname(named))
    if checkout.root != root and checkout.place == Checkout(root).place:
        root = checkout.root  # another worktree of this repository, as subagents often have
    real, link = Target(reached, root), Target(named, root)
    return [real, link] if link.is_inside and link.name != real.name else [real]
