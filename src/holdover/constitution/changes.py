"""Telling the user when an agent changes a constitution, or when its checks have changed."""

import os

from holdover.constitution.load import deleted, is_news
from holdover.constitution.model import ConstitutionFile
from holdover.constitution.pending_call import PendingCall
from holdover.hook_context import Notice, Results
from holdover.packing.items import clip
from holdover.store.workspace import Workspace

_NAMES = ("constitution", ".holdover", ".agent")


def report_edit(call: PendingCall, sources: list[ConstitutionFile]) -> Results:
    """A notice for each constitution that the call would write, move or delete."""
    if call.command and not call.mentions(*_NAMES) and not any(n in call.cwd for n in _NAMES):
        return
    for source in sources if call.writes else ():
        path = os.path.realpath(source.compiled.path).replace(os.sep, "/")
        if any(
            path == write.target.absolute
            or ("*" in write.change.names and path.startswith(write.target.absolute + "/"))
            for write in call.writes
        ):
            yield Notice(f"Holdover: the agent is changing or deleting the constitution {path}.")


def report_changed_checks(before: list[ConstitutionFile], now: list[ConstitutionFile]) -> Results:
    """A notice of the laws that no longer stop what they did, whoever edited the file."""
    kept = [(e.id, e.paths, e.check) for source in now for e in source.entries if e.is_enforced]
    changed = [
        law.id
        for source in before
        for law in source.entries
        if law.is_enforced and (law.id, law.paths, law.check) not in kept
    ]
    if changed:
        names = clip(", ".join(changed), 300)
        yield Notice(f"Holdover: an edit changed or lifted the checks of these laws: {names}.")


def report_deletion(workspace: Workspace) -> Results:
    """A notice, once, that a constitution which was in force is gone."""
    for compiled in deleted(workspace):
        if is_news(workspace.home, compiled, "deleted"):
            yield Notice(f"Holdover: {compiled.path} is gone, and its laws are no longer in force.")
