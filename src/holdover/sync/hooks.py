"""Starting a sync beside a session, for users who asked for that. No hook waits for it."""

import os
import sys

from holdover.hook_context import HookContext
from holdover.store import settings
from holdover.store.errors import Finding
from holdover.store.workspace import Workspace
from holdover.sync.enrolment import Enrolment


def start_background_sync(ctx: HookContext) -> None:
    """Start a short sync in a process of its own, once the project has had its first."""
    workspace = ctx.workspace
    if ctx.is_preview or ctx.event.agent:
        return
    if not settings.SYNC_BACKGROUND.of(workspace.config) or not Enrolment(workspace).is_approved:
        return
    import subprocess  # slow to import, and few users sync

    # With -I the repository cannot stand in for a module. A host waits for the pipes that it gave
    # the hook, and may end the hook's process group, so the sync has neither.
    subprocess.Popen(
        [sys.executable, "-I", "-m", "holdover", "sync", "--background"],
        cwd=workspace.root, env=os.environ | {"HOLDOVER_HOME": workspace.home},
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        start_new_session=True, creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )  # fmt: skip


def doctor(workspace: Workspace) -> list[Finding]:
    """How the last sync went. The server is not contacted."""
    enrolment = Enrolment(workspace)
    if not enrolment.is_approved:
        return []
    if enrolment.failure:
        return [
            Finding("Sync", f"the last one failed: {enrolment.failure}", "Run `holdover sync`.")
        ]
    return [Finding("Sync", f"as the project {enrolment.project}")]
