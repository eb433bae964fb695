"""A command that really fails on any machine, and its cure in the store."""

from holdover.pitfalls.detection import record_failures
from holdover.store.workspace import Workspace
from tests.past import Past

WRONG, CURE = "git status --terse", "git status --short"


def learn_a_cure(sandbox):
    """Its session is deleted, so that the journal holds only what the host under test did."""
    error = sandbox.execute(WRONG, check=False).stderr
    with Workspace(sandbox.project) as workspace:
        earlier = Past(workspace, days_ago=2).shell(WRONG, output=error, failed=True).shell(CURE)
        record_failures(workspace)
        earlier.thread.delete()
