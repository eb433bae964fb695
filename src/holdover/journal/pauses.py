"""Pausing, disabling and excluded folders. A pause keeps its span, so it is never read later."""

import os
import sys
import time
from typing import NamedTuple

from holdover.store.config import Config
from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id
from holdover.store.settings import JOURNAL_EXCLUDE
from holdover.store.workspace import Workspace

EVERYWHERE = "everywhere"
FOREVER = 1e18
_BY_USER, _BY_SWITCH, _BY_PURGE = "pause", "switch", "purge"


class Span(NamedTuple):
    """A stretch of time in which nothing is recorded."""

    since: float
    until: float
    cause: str


class Pauses:
    """The stretches of time that one session of one project may not be recorded in."""

    def __init__(self, home: str, project_id: str, session: str = "") -> None:
        scopes = (EVERYWHERE, project_scope(project_id), session_scope(session))
        self.spans = [span for scope in scopes for span in spans_of(home, scope)]

    def cover(self, at: float) -> bool:
        """Whether this time falls into a pause."""
        return any(since <= at < until for since, until, _ in self.spans)

    def touch(self, start: float, end: float) -> bool:
        """Whether any pause overlaps this stretch of time."""
        return any(since <= end and start < until for since, until, _ in self.spans)


def project_scope(project_id: str) -> str:
    """The scope of one project."""
    return f"project-{project_id}"


def session_scope(session: str) -> str:
    """The scope of one session and its subagents."""
    return f"session-{stable_id(session)}"


def is_paused(home: str, scope: str) -> bool:
    """Whether this very scope is paused now."""
    return any(until == FOREVER for _, until, _ in spans_of(home, scope))


def pause(home: str, scope: str) -> bool:
    """Pause a scope; False if it was paused already."""
    return _open(home, scope, _BY_USER)


def unpause(home: str, scope: str) -> bool:
    """End a scope's pause; False if there was none."""
    return _close(home, scope, _BY_USER)


def follow_switch(home: str, session: str, *, off: bool) -> None:
    """Mark the time that a session spends disabled, or in an excluded folder."""
    (_open if off else _close)(home, session_scope(session), _BY_SWITCH)


def block_past(home: str, scope: str) -> None:
    """Keep everything that has happened in a scope from being read again."""
    add_span(home, scope, Span(0.0, time.time(), _BY_PURGE))


def add_span(home: str, scope: str, span: Span) -> None:
    """Keep what happened in a stretch of time from being read."""
    save_state(_path(home, scope), [*spans_of(home, scope), span])


def spans_of(home: str, scope: str) -> list[Span]:
    """One scope's pauses, past and present."""
    return [Span(*span) for span in load_state(_path(home, scope)) or ()]


def is_switched_off(workspace: Workspace, session: str = "") -> bool:
    """True when disabled, in an excluded folder, or during a pause."""
    return (
        is_disabled()
        or is_excluded(workspace.config, workspace.root)
        or Pauses(workspace.home, workspace.project_id, session).cover(time.time())
    )


def is_disabled() -> bool:
    """Whether the environment switches Holdover off."""
    return os.environ.get("HOLDOVER_DISABLE", "") not in ("", "0")


def is_excluded(config: Config, folder: str) -> bool:
    """Whether a folder is, or lies in, one that the user excluded."""
    excluded = tuple(_as_prefix(os.path.expanduser(entry)) for entry in JOURNAL_EXCLUDE.of(config))
    return bool(excluded) and _as_prefix(folder).startswith(excluded)


def _open(home: str, scope: str, cause: str) -> bool:
    spans = spans_of(home, scope)
    if any(span[1:] == (FOREVER, cause) for span in spans):
        return False
    save_state(_path(home, scope), [*spans, (time.time(), FOREVER, cause)])
    return True


def _close(home: str, scope: str, cause: str) -> bool:
    spans = spans_of(home, scope)
    closed = [s._replace(until=time.time()) if s[1:] == (FOREVER, cause) else s for s in spans]
    if closed != spans:
        save_state(_path(home, scope), closed)
    return closed != spans


def _path(home: str, scope: str) -> str:
    return os.path.join(home, "pauses", scope)


def _as_prefix(folder: str) -> str:
    prefix = os.path.join(os.path.realpath(folder), "")
    # A Mac's disk usually ignores case too, though `normcase` does not.
    return prefix.casefold() if sys.platform == "darwin" else os.path.normcase(prefix)
