"""Starting a sync beside a session, for users who asked for that. No hook waits for it."""

from holdover.hook_context import HookContext
from holdover.store import settings
from holdover.store.detached import start_detached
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
    start_detached(workspace, "sync", "--background")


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
