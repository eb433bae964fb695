"""Glob matching for the files that a tool call names, in time that no pattern can blow up."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase

from holdover.store.repository import Checkout

_MAX_ALTERNATIVES = 64


class Target:
    """A file that a tool call names, seen from the project's root."""

    def __init__(self, absolute: str, root: str) -> None:
        prefix = os.path.join(root, "")
        self.root = root
        self.absolute = absolute.replace(os.sep, "/")
        self.is_inside = os.path.normcase(absolute).startswith(os.path.normcase(prefix))
        self.name = self.absolute[len(prefix) :] if self.is_inside else self.absolute

    def is_in(self, globs: Sequence[str]) -> bool:
        """Whether the globs cover it. The last that matches decides, and `!` makes an exception."""
        for glob in reversed(globs):
            if self._matches(glob.removeprefix("!")):
                return not glob.startswith("!")
        return False

    def may_hold(self, globs: Sequence[str]) -> bool:
        """Whether the globs could cover something under it, if it is a folder."""
        if self.absolute == self.root.replace(os.sep, "/"):
            return True
        for glob in globs:
            is_absolute = glob.startswith("~/") or (glob.startswith("/") and not self.is_inside)
            names = (self.absolute if is_absolute else self.name).strip("/").split("/")
            for choice in expand_braces(os.path.expanduser(glob).replace(os.sep, "/")):
                parts = _parts(choice)
                fixed = parts[: parts.index("**")] if "**" in parts else parts
                if (is_absolute or self.is_inside) and all(map(_is_name, fixed, names)):
                    return True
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


def glob_matches(pattern: str, path: str) -> bool:
    """Whether a relative path with forward slashes matches, by the rules of `.gitignore`.

    `*` stays within a name and `**` crosses folders; `{a,b}` is either. A pattern with no slash
    but a final one matches at any depth, and one that matches a folder matches all in it.
    """
    names = path.split("/")
    return any(_matches(_parts(choice), names) for choice in expand_braces(pattern))


def expand_braces(pattern: str) -> list[str]:
    """The patterns that braces stand for. Past a bound, braces are left as they are."""
    done: list[str] = []
    pending = [pattern]
    for _ in range(2 * _MAX_ALTERNATIVES):
        if not pending:
            break
        text = pending.pop()
        end = text.find("}")
        start = text.rfind("{", 0, max(end, 0))
        if start < 0:
            done.append(text)
        else:
            choices = text[start + 1 : end].split(",", _MAX_ALTERNATIVES)
            pending += [text[:start] + choice.strip() + text[end + 1 :] for choice in choices]
    return done + pending[:_MAX_ALTERNATIVES]


def _parts(pattern: str) -> list[str]:
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    return parts if "/" in pattern.rstrip("/") or not parts else ["**", *parts]


def _matches(parts: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and _is_name(part, names[at])}
        if not reached:
            return False
    return bool(parts)


def _is_name(part: str, name: str) -> bool:
    if part == name:  # also a folder that is really called `[id]`
        return True
    if "?" in part or "[" in part:
        return fnmatchcase(name, part)
    first, *rest = part.split("*")
    if not rest or not name.startswith(first):
        return False
    position = len(first)
    for piece in rest[:-1]:
        position = name.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return name[position:].endswith(rest[-1])
