"""Starting a sync beside a session, for users who asked for that. No hook waits for it."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment
    from holdover.store.findings import Finding
    from holdover.store.workspace import Workspace


def at_start(moment: Moment) -> None:
    """Start a short sync in a process of its own, once the project has had its first."""
    workspace = moment.workspace
    if "sync.background" not in workspace.config.user or moment.signal.agent:
        return
    from holdover.exchange.sync import settings
    from holdover.exchange.sync.enrolment import Enrolment

    if not settings.BACKGROUND.of(workspace.config) or not Enrolment(workspace).is_approved:
        return
    import subprocess

    # With -I the repository cannot stand in for a module. A host waits for the pipes that it gave
    # the hook, and may end the hook's process group, so the sync has neither.
    subprocess.Popen(
        [sys.executable, "-I", "-m", "holdover", "sync", "--background"],
        cwd=workspace.root, env=os.environ | {"HOLDOVER_HOME": workspace.home},
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        start_new_session=True, creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )  # fmt: skip


at_end = at_start


def at_doctor(workspace: Workspace) -> list[Finding]:
    """How the last sync went. The server is not contacted."""
    from holdover.exchange.sync.enrolment import Enrolment
    from holdover.store.findings import Finding

    enrolment = Enrolment(workspace)
    if not enrolment.is_approved:
        return []
    if enrolment.failure:
        return [
            Finding("Sync", f"the last one failed: {enrolment.failure}", "Run `holdover sync`.")
        ]
    return [Finding("Sync", f"as the project {enrolment.project}")]
