"""`doctor`'s checks of the home, the configuration, the databases and the installed hooks."""

import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from holdover.hosts.base import Host
from holdover.hosts.install import Installer, changes, load_installer
from holdover.hosts.launcher import Launcher
from holdover.hosts.registry import all_hosts
from holdover.journal.events import PROMPT
from holdover.journal.pauses import exclusion_fault
from holdover.journal.threads import find_thread, open_thread
from holdover.maintenance.host_changes import host_changes
from holdover.maintenance.repair import damage_in
from holdover.store import logs
from holdover.store.database import Transaction
from holdover.store.errors import Finding, HoldoverError
from holdover.store.ids import new_id
from holdover.store.projects import all_projects
from holdover.store.settings import ignored_keys
from holdover.store.workspace import Workspace
from holdover.text.dates import DAY, iso_time

_WRITABLE = "Make the folder and its files writable, or set HOLDOVER_HOME."
_DATABASE_CURES = {
    "SQLITE_BUSY": "Close the program that has it open; nothing is lost meanwhile.",
    "SQLITE_FULL": "Free some disk space.",
    "SQLITE_IOERR": "Free some disk space, and check the disk.",
    "SQLITE_READONLY": _WRITABLE,
    "SQLITE_CANTOPEN": _WRITABLE,
}
_REPAIR = "Run `holdover doctor --repair`."
_REINSTALL = "Run `holdover install --host {}`."
_HOST_CURE = "Check that {} can read its own sessions. If it can, upgrade Holdover."


def doctor(workspace: Workspace) -> list[Finding]:
    """One finding for each check."""
    return [
        *_sqlite(),
        *_databases(workspace),
        *_other_databases(workspace),
        *_privacy(workspace.home),
        *_configuration(workspace),
        *_hosts(workspace),
        *_recent_failures(workspace.home),
    ]


def _sqlite() -> Iterator[Finding]:
    with closing(sqlite3.connect(":memory:")) as db:
        (has_search,) = db.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()
    if sqlite3.sqlite_version_info < (3, 38) or not has_search:
        cure = "Install Holdover with a Python whose SQLite is 3.38 or newer and has FTS5."
        yield Finding("SQLite", f"version {sqlite3.sqlite_version} will not do", cure)


def _databases(workspace: Workspace) -> Iterator[Finding]:
    for subject, name in (("Project database", "db"), ("User database", "user_db")):
        try:
            db: sqlite3.Connection = getattr(workspace, name)
            if damage := damage_in(db):
                yield Finding(subject, f"damaged: {damage}", _REPAIR)
                continue
            with Transaction(db):
                open_thread(db, "", new_id()).delete()
            yield Finding(subject, "intact and writable")
        except HoldoverError as error:
            yield _refusal(subject, error)
        except sqlite3.Error as error:
            yield Finding(subject, str(error), _cure_for(error))
        except OSError as error:
            yield Finding(subject, str(error), _WRITABLE)


def _other_databases(workspace: Workspace) -> Iterator[Finding]:
    """Only whether they open, as they must for a purge in all projects."""
    for other in workspace.other_projects():
        try:
            with other:
                other.db.execute("SELECT 1 FROM events LIMIT 1")
        except sqlite3.Error as error:
            yield Finding(f"Database of {other.project_id}", str(error), _cure_for(error))
        except HoldoverError as error:
            yield _refusal(f"Database of {other.project_id}", error)
        except OSError:  # a read-only home, as told above
            continue


def _refusal(subject: str, error: HoldoverError) -> Finding:
    cause, _, cure = str(error).rpartition("; ")
    return Finding(subject, cause, cure[:1].upper() + cure[1:] + ".")


def _cure_for(error: sqlite3.Error) -> str:
    family = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
    return _DATABASE_CURES.get(family, _REPAIR)


def _privacy(home: str) -> Iterator[Finding]:
    if os.name == "posix" and os.path.isdir(home) and os.stat(home).st_mode & 0o077:
        yield Finding("Home", f"other users can enter {home}", f"Run `chmod 700 '{home}'`.")


def _configuration(workspace: Workspace) -> list[Finding]:
    faults = workspace.config.faults + ignored_keys(workspace.config)
    if doubt := exclusion_fault(workspace.config):
        faults = [doubt, *(fault for fault in faults if fault not in doubt)]
    cure = "Mend it; docs/configuration.md lists the keys."
    return [Finding("Configuration", fault, cure) for fault in faults] or [
        Finding("Configuration", "valid")
    ]


def _hosts(workspace: Workspace) -> Iterator[Finding]:
    home, installed = workspace.home, False
    for host in all_hosts():
        if not (installer := load_installer(host.name)) or not installer.is_present():
            continue
        cure = _REINSTALL.format(host.name)
        try:
            if not changes(installer.uninstall()):
                installed |= installer.has_plugin()
                how = "as a plugin" if installer.has_plugin() else "no"
                yield Finding(host.title, f"found; Holdover installed: {how}")
                yield from host_changes(workspace, host) if installer.has_plugin() else ()
                continue
            installed = True
            if changes(installer.install(Launcher(home), allow_tools=False)):
                yield Finding(host.title, "Holdover's entries are incomplete or out of date", cure)
            else:
                yield round_trip(Launcher(home), host, installer)
            yield from installer.examine()
            yield from host_changes(workspace, host)
        except HoldoverError as error:
            installed = True
            yield Finding(host.title, str(error).partition("; ")[0], "Mend that file.")
    if not installed:
        yield Finding("Hooks", "not installed in any agent", "Run `holdover install`.")


def round_trip(launcher: Launcher, host: Host, installer: Installer) -> Finding:
    """Run the hook in the host's kind of shell and a scratch home, and see what it recorded."""
    if launcher.windows and not installer.needs_posix_shell:
        if not (shell := shutil.which("pwsh") or shutil.which("powershell")):
            return Finding(host.title, "the hook cannot be tried", "Put PowerShell on the PATH.")
        line = launcher.powershell_command(host.name)
        command = [shell, "-NoProfile", "-NonInteractive", "-Command", line]
    elif shell := _posix_shell():
        command = [shell, "-c", launcher.hook_command(host.name)]
    else:
        return Finding(host.title, "the hooks need a POSIX shell", "Install Git for Windows.")
    cure = _REINSTALL.format(host.name)
    session, prompt = new_id(), f"Round trip {new_id()}"
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"HOLDOVER_HOME": scratch, "HOLDOVER_DISABLE": ""}
        try:
            subprocess.run(
                command, cwd=scratch, timeout=20,
                input=json.dumps(installer.sample_prompt(session, scratch, prompt)).encode(),
                env=os.environ | environment, capture_output=True, check=False,
            )  # fmt: skip
        except subprocess.TimeoutExpired:
            return Finding(host.title, "the hook does not answer", cure)
        recorded, failures = _was_recorded(scratch, session, prompt), _failures(scratch)
    if recorded:
        return Finding(host.title, "the installed hook ran and recorded a prompt")
    if failures:  # it did start, so installing again would not help
        return Finding(host.title, failures[-1][-1], _HOST_CURE.format(host.title))
    return Finding(host.title, "the installed hook does not run", cure)


def _posix_shell() -> str | None:
    """On Windows it comes with Git, whose installer puts only `git` on the PATH."""
    if os.name != "nt":
        return "/bin/sh"
    git = shutil.which("git")
    return shutil.which("sh") or (git and shutil.which("sh", path=Path(git).parents[1] / "bin"))


def _was_recorded(home: str, session: str, prompt: str) -> bool:
    for project in all_projects(home):
        with Workspace(home, home) as workspace:
            workspace.project_id = project.id
            thread = find_thread(workspace.db, session)
            if thread and [event.text for event in thread.latest(PROMPT)] == [prompt]:
                return True
    return False


def _failures(home: str) -> list[list[str]]:
    return [entry for entry in logs.recent_entries(home, logs.EVENTS) if entry[1:2] == ["error"]]


def _recent_failures(home: str) -> Iterator[Finding]:
    since = iso_time(time.time() - DAY)
    failures = [entry for entry in _failures(home) if entry[0] >= since]
    if failures:  # no fault in itself: the cause may have cleared
        count = f"{len(failures)} in the last day, in {logs.log_path(home)}"
        yield Finding("Hook failures", f"{count}. The last: {failures[-1][-1]}")
