"""Starting a Holdover command that no hook waits for."""

import os
import sys

from holdover.store.workspace import Workspace


def start_detached(workspace: Workspace, *arguments: str) -> None:
    """Run a command for this project and home, in a process of its own."""
    import subprocess  # slow to import, and few hooks start anything

    # With -I the repository cannot stand in for a module. A host waits for the pipes that it gave
    # the hook, and may end the hook's process group, so the command has neither.
    subprocess.Popen(
        [sys.executable, "-I", "-m", "holdover", *arguments],
        cwd=workspace.root, env=os.environ | {"HOLDOVER_HOME": workspace.home},
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        start_new_session=True, creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )  # fmt: skip
