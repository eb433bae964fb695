"""`doctor`'s checks for a host that has changed, which no hook could report by itself."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from holdover.hosts.base import UNREADABLE, Host, Transcript
from holdover.hosts.databases import is_database
from holdover.hosts.launcher import Launcher
from holdover.hosts.readability import first_event
from holdover.hosts.versions import untested_version
from holdover.journal.events import ANSWER, PROMPT
from holdover.journal.threads import load_threads
from holdover.store.errors import Finding, HoldoverError
from holdover.store.workspace import Workspace, session_pin
from holdover.text.dates import DAY

_LATEST = 5  # sessions; one alone may be empty, or have been run with hooks off
_MOST_FILES = 200
_RECENT = 14 * DAY  # well within the time for which a session's pin is kept
_UPGRADE = "Upgrade Holdover, or go back to the version of {} that docs/hosts.md names."


def host_changes(workspace: Workspace, host: Host) -> Iterator[Finding]:
    """What shows that a host, in which Holdover is installed, is not as it was tested."""
    files = [path for path in reversed(host.transcript_files()) if os.path.getsize(path)]
    if versions := untested_version(host, files[0] if files else ""):
        yield Finding(host.title, "version {} is newer than {}, which was tested".format(*versions))
    sessions = list(islice(_sessions(host, files[:_MOST_FILES]), _LATEST))
    beginnings = [(one, event.at) for one in sessions if one and (event := first_event(host, one))]
    is_unreadable = (len(sessions) > 1 and not beginnings) or not _opens(host, files[:1])
    if is_unreadable or _only_hooks_were_heard(workspace, host):
        detail = "it has been used, but none of its latest transcripts can be found and read"
        yield Finding(host.title, detail, _UPGRADE.format(host.title))
    since = max(_installed_at(workspace.home), time.time() - _RECENT)
    # A folder that is gone was a scratch one, such as `learn` uses with hooks off.
    later = [one.session for one, at in beginnings if at > since and os.path.isdir(one.folder)]
    if later and not any(os.path.exists(session_pin(workspace.home, name)) for name in later):
        cure = f"Restart it, and see that its hooks are on. Else: {_UPGRADE.format(host.title)}"
        yield Finding(host.title, "it has been used since the install, but no hook ran", cure)


def _opens(host: Host, files: list[str]) -> bool:
    """One database holds all sessions, so that a fault in it is never a single session's."""
    try:
        for path in filter(is_database, files):
            host.conversations(path)
    except UNREADABLE:
        return False
    return True


def _sessions(host: Host, files: list[str]) -> Iterator[Transcript | None]:
    """The users' own conversations, newest first. None stands for a file that holds none."""
    for path in files:
        try:
            found = host.conversations(path)
        except UNREADABLE:
            found = []
        yield from [one for one in reversed(found) if not one.agent] if found else [None]


def _only_hooks_were_heard(workspace: Workspace, host: Host) -> bool:
    """Whether the project's last sessions have prompts, and no transcript has confirmed any."""
    if not host.transcript_patterns():
        return False
    latest = (
        "host = ? AND agent = '' AND process != '' AND updated > ? ORDER BY updated DESC LIMIT ?"
    )
    with suppress(HoldoverError, *UNREADABLE):  # the check of the databases names that fault
        threads = load_threads(workspace.db, latest, host.name, time.time() - _RECENT, _LATEST)
        said = [thread.latest(PROMPT, 3) + thread.latest(ANSWER) for thread in threads]
        # A first prompt is heard before its transcript exists.
        turns = [events for events in said if len(events) > 1]
        return bool(turns) and not any(event.key for events in turns for event in events)
    return False


def _installed_at(home: str) -> float:
    """When `install` last ran or, for a plugin, when a hook last saw a new session."""
    for path in (Launcher(home).script, os.path.join(home, "sessions")):
        with suppress(OSError):
            return os.path.getmtime(path)
    return time.time()
