"""Whether the user has switched Holdover off, for callers that are not hooks."""

import time

from holdover.journal.pauses import Pauses
from holdover.journal.settings import is_disabled, is_excluded
from holdover.store.workspace import Workspace


def is_switched_off(workspace: Workspace, session: str = "") -> bool:
    """True when disabled, in an excluded folder, or during a pause."""
    return (
        is_disabled()
        or is_excluded(workspace.config, workspace.root)
        or Pauses(workspace.home, workspace.project_id, session).cover(time.time())
    )
