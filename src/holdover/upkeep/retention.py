"""Keeping the home small: what expires, and when that is looked into."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from holdover.moment import Moment
    from holdover.store.findings import Finding
    from holdover.store.workspace import Workspace

_DAY = 86_400
_HOOK_SECONDS = 0.1
_LARGE = 1_000_000_000  # bytes of one project
_CURE = "Lower retention.tool_output_days and run `holdover index`, or purge old sessions."


def at_start(moment: Moment) -> None:
    """Once a day: tidy a little, and warn of a project that has grown large."""
    workspace = moment.workspace
    stamp = os.path.join(workspace.project_folder, "tidied")
    if os.path.exists(stamp) and abs(time.time() - os.path.getmtime(stamp)) < _DAY:
        return
    from holdover.store.files import save_state
    from holdover.upkeep.expiry import Sweep

    sweep = Sweep(workspace, min(_HOOK_SECONDS, moment.time_left() / 3))
    sweep.run()
    if sweep.in_time():  # otherwise the next session goes on with it
        save_state(stamp, time.time())
        for finding in at_doctor(workspace):
            moment.notify(f"Holdover: {finding.detail}. {finding.cure}")


def at_index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Let go of all that has expired."""
    from holdover.upkeep.expiry import Sweep

    progress("Tidying")
    return Sweep(workspace, float("inf")).run()


def at_doctor(workspace: Workspace) -> list[Finding]:
    """A warning, if the project has grown large."""
    from holdover.store.files import size_of
    from holdover.store.findings import Finding

    size = size_of(workspace.project_folder)
    detail = f"this project's data takes {size / 1e9:.1f} GB"
    return [Finding("Disk", detail, _CURE)] if size >= _LARGE else []
