"""`doctor`: each feature's health checks."""

import sqlite3
from collections.abc import Callable

from holdover.constitution import status as constitution
from holdover.handoffs import file_index
from holdover.lessons import status as lessons
from holdover.maintenance import doctor as installation
from holdover.maintenance import retention
from holdover.search import models
from holdover.skills import status as skills
from holdover.store.errors import Finding, HoldoverError
from holdover.store.workspace import Workspace
from holdover.sync import hooks as sync

CHECKS: list[Callable[[Workspace], list[Finding]]] = [
    installation.doctor,
    constitution.doctor,
    file_index.doctor,
    skills.doctor,
    models.doctor,
    retention.doctor,
    lessons.doctor,
    sync.doctor,
]


def examine(workspace: Workspace) -> list[Finding]:
    """The findings of every check that can run."""
    findings: list[Finding] = []
    for check in CHECKS:
        try:
            findings += check(workspace)
        except (HoldoverError, sqlite3.Error, OSError):
            if not any(finding.cure for finding in findings):  # else the cause is listed already
                raise
    return findings
