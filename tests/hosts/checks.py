"""Checks that the sessions of all real hosts share."""

import shutil

from holdover.hosts.registry import load_host
from holdover.maintenance.host_changes import host_changes
from holdover.store.workspace import Workspace


def doctor_would_notice_if_no_hook_had_run(sandbox, name):
    """It takes away what the hooks noted of their sessions."""

    def details():
        with Workspace() as workspace:
            return [finding.detail for finding in host_changes(workspace, load_host(name))]

    assert details() == []
    shutil.rmtree(sandbox.data / "sessions")
    assert details() == ["it has been used since the install, but no hook ran"]
