"""Pausing, disabling and excluded folders. A pause keeps its span, so it is never read later."""

import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from holdover.store.config import Config
from holdover.store.errors import HoldoverError
from holdover.store.files import load_state, remove, save_state
from holdover.store.ids import stable_id
from holdover.store.settings import JOURNAL_EXCLUDE
from holdover.store.workspace import Workspace

EVERYWHERE = "everywhere"
FOREVER = 1e18
_BY_USER, _BY_SWITCH, _BY_PURGE = "pause", "switch", "purge"
_EXEMPT = "exempt"  # a session's time that the spans from before a change of the clock do not cover
_VARIABLE = r"\$\{?([A-Za-z_]\w*)|%([A-Za-z_]\w*)%"
_SLACK = 60  # seconds by which a record may be dated apart from its hook


class Span(NamedTuple):
    """A stretch of time in which nothing is recorded."""

    since: float
    until: float
    cause: str


class Pauses:
    """The stretches of time that one session of one project may not be recorded in."""

    def __init__(self, home: str, project_id: str, session: str = "") -> None:
        scopes = (EVERYWHERE, project_scope(project_id), session_scope(session))
        self.home, self.scopes = home, scopes
        spans = [span for scope in scopes for span in spans_of(home, scope)]
        exempt = [span for span in spans if span.cause == _EXEMPT]
        self.spans = [_outside(span, exempt) for span in spans if span.cause != _EXEMPT]

    def is_on(self) -> bool:
        """Whether a pause lasts. The clock has no say in that, since it can be set back."""
        return any(span.until == FOREVER for span in self.spans)

    def follow_clock(self, transcript: str) -> bool:
        """Keep the spans true if the clock was set back. False if they cover this live session."""
        now = time.time()
        if self.is_on():
            for scope in self.scopes:
                with suppress(OSError):
                    _keep_open(self.home, scope, now)
            return True
        ahead = max((span.until for span in self.spans), default=0.0)
        if ahead <= now:
            return True
        if os.path.isfile(transcript) and os.path.getsize(transcript):
            return False  # its records from the pause cannot be told from those to come
        add_span(self.home, self.scopes[-1], Span(now - _SLACK, ahead, _EXEMPT))
        return True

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


def for_another_home(scope: str, span: Span) -> Span:
    """A span as it is exported: only a session that the user paused stays paused.

    Its transcript may go on growing. A wider pause would switch off the home that imports it.
    """
    is_session = scope.startswith("session-")
    if is_session and span[1:] == (FOREVER, _BY_USER):
        return span
    return span._replace(until=min(span.until, time.time()))


def pause(home: str, scope: str) -> bool:
    """Pause a scope; False if it was paused already."""
    return _open(home, scope, _BY_USER)


def unpause(home: str, scope: str) -> bool:
    """End a scope's pause; False if there was none."""
    return _close(home, scope, _BY_USER)


def follow_switch(home: str, session: str, *, off: bool) -> None:
    """Mark the time that a session spends disabled, or in an excluded folder."""
    scope = session_scope(session)
    try:
        (_open if off else _close)(home, scope, _BY_SWITCH)
    except OSError:
        if not off:
            raise
        # A full disk still takes an empty file, in a folder that exists.
        os.close(os.open(_empty_marker(home, scope), os.O_CREAT | os.O_WRONLY, 0o600))


def block_past(home: str, scope: str) -> None:
    """Keep everything that has happened in a scope from being read again."""
    add_span(home, scope, Span(0.0, time.time(), _BY_PURGE))


def add_span(home: str, scope: str, span: Span) -> None:
    """Keep what happened in a stretch of time from being read."""
    _save(home, scope, [*spans_of(home, scope), span])


def spans_of(home: str, scope: str) -> list[Span]:
    """One scope's pauses, past and present."""
    path, marker = _path(home, scope), _empty_marker(home, scope)
    saved = load_state(path)
    if saved is None and os.path.exists(path):  # damage must not lift a pause
        saved = load_state(path) or [(0.0, FOREVER, _BY_USER)]
    spans = [Span(*span) for span in saved or ()]
    with suppress(OSError):
        spans.append(Span(os.path.getmtime(marker) - _SLACK, FOREVER, _BY_SWITCH))
    return spans


def is_switched_off(workspace: Workspace, session: str = "") -> bool:
    """True when disabled, in an excluded folder, during a pause, or in doubt about the folder."""
    return (
        is_disabled()
        or is_excluded(workspace.config, workspace.root)
        or bool(exclusion_fault(workspace.config))
        or Pauses(workspace.home, workspace.project_id, session).is_on()
    )


def is_disabled() -> bool:
    """Whether the environment switches Holdover off."""
    return os.environ.get("HOLDOVER_DISABLE", "") not in ("", "0")


def is_excluded(config: Config, folder: str) -> bool:
    """Whether a folder is, or lies in, one that the user excluded."""
    entries = JOURNAL_EXCLUDE.of(config)
    places = {_as_prefix(folder), _as_prefix(folder, os.path.abspath)} if entries else set()
    return any(_lies_in(place, entry) for entry in entries if entry for place in places)


def exclusion_fault(config: Config) -> str:
    """Why it is unknown which folders are excluded, so that nothing may be recorded; else ''."""
    faults = [config.user_fault] if config.user_fault else []
    for key, value in config.user.items():
        if key == JOURNAL_EXCLUDE.key and not JOURNAL_EXCLUDE.accepts(value):
            faults.append(f"{key} in {config.user_path} must be {JOURNAL_EXCLUDE.expected}")
        elif key != JOURNAL_EXCLUDE.key and "exclu" in key:
            faults.append(f"{key} in {config.user_path} should be {JOURNAL_EXCLUDE.key}")
    for entry in JOURNAL_EXCLUDE.of(config):
        if _lacks_a_variable(entry):
            faults.append(f"{entry} in {JOURNAL_EXCLUDE.key} names a variable that is not set")
    return f"nothing is recorded, since {faults[0]}" if faults else ""


def require_recordable(workspace: Workspace) -> None:
    """Refuse to fill a project that is excluded, or may be."""
    if fault := exclusion_fault(workspace.config):
        raise HoldoverError(f"For now {fault}; mend the configuration")
    if is_excluded(workspace.config, workspace.root):
        raise HoldoverError(f"{workspace.root} is excluded; take it out of journal.exclude")


def _lacks_a_variable(entry: str) -> bool:
    """An empty one makes another path of it, too. A folder's real name may hold a `$`."""
    path = _expanded(entry)
    names = re.findall(_VARIABLE, entry) if "$" in entry or "%" in entry else []
    unset = [name for name in map("".join, names) if not os.environ.get(name)]
    is_literal = os.path.exists(path) and all(name not in os.environ for name in unset)
    return path.startswith(("$", "%", "~")) or "${" in path or (bool(unset) and not is_literal)


def _expanded(entry: str) -> str:
    return os.path.expanduser(os.path.expandvars(entry))


def _lies_in(place: str, entry: str) -> bool:
    path = os.path.normpath(_expanded(entry))
    if os.path.isabs(path) and place.startswith(_as_prefix(path)):
        return True
    if os.path.isabs(path) and not any(sign in path for sign in "*?["):
        return False
    from fnmatch import fnmatch  # few configurations have a pattern

    # `work/*` takes in `work` too: a session there reads the files below it.
    while os.path.basename(path) in ("*", "**"):
        path = os.path.dirname(path)
    pattern = _as_prefix(path) if os.path.isabs(path) else _as_prefix(f"*/{path}", str)
    return any(fnmatch(place, one + "*") for one in (pattern, pattern.replace(f"**{os.sep}", "")))


def _outside(span: Span, exempt: list[Span]) -> Span:
    ends = [one.since for one in exempt if one.since < span.until <= one.until]
    return span._replace(until=min(ends)) if ends else span


def _keep_open(home: str, scope: str, now: float) -> None:
    """The file's time says until when the pause is known to have lasted, by the old clock."""
    spans, path = spans_of(home, scope), _path(home, scope)
    if ahead := [span for span in spans if span.until == FOREVER and span.since > now]:
        seen = os.path.getmtime(path)
        past = [span._replace(until=max(span.since, seen) + _SLACK) for span in ahead]
        moved = [span._replace(since=now - _SLACK) if span in ahead else span for span in spans]
        _save(home, scope, past + moved)
    elif any(span.until == FOREVER for span in spans):
        os.utime(path, (now, now))


def _open(home: str, scope: str, cause: str) -> bool:
    spans = spans_of(home, scope)
    if any(span[1:] == (FOREVER, cause) for span in spans):
        return False
    _save(home, scope, [*spans, Span(time.time(), FOREVER, cause)])
    return True


def _close(home: str, scope: str, cause: str) -> bool:
    if not any(span[1:] == (FOREVER, cause) for span in spans_of(home, scope)):
        return False
    with suppress(FileNotFoundError):
        _keep_open(home, scope, time.time())
    spans, now = spans_of(home, scope), time.time()
    _save(home, scope, [s._replace(until=now) if s[1:] == (FOREVER, cause) else s for s in spans])
    return True


def _save(home: str, scope: str, spans: list[Span]) -> None:
    save_state(_path(home, scope), spans)
    remove(_empty_marker(home, scope))


def _empty_marker(home: str, scope: str) -> str:
    return os.path.join(home, f"off-{scope}")


def _path(home: str, scope: str) -> str:
    return os.path.join(home, "pauses", scope)


def _as_prefix(folder: str, resolve: Callable[[str], str] = os.path.realpath) -> str:
    prefix = os.path.join(resolve(folder), "")
    # A Mac's disk usually ignores case too, though `normcase` does not.
    return prefix.casefold() if sys.platform == "darwin" else os.path.normcase(prefix)
