"""`status`: each feature's figures."""

from collections.abc import Callable

from holdover.constitution import status as constitution
from holdover.feedback import hooks as feedback
from holdover.handoffs import show as handoffs
from holdover.lessons import status as lessons
from holdover.maintenance import status as usage
from holdover.memory import show as memory
from holdover.recall import search as recall
from holdover.skills import status as skills
from holdover.store.workspace import Workspace

REPORTERS: list[Callable[[Workspace], dict[str, object]]] = [
    usage.status,
    constitution.status,
    skills.status,
    handoffs.status,
    memory.status,
    lessons.status,
    recall.status,
    feedback.status,
]


def figures(workspace: Workspace) -> dict[str, object]:
    """All the figures, by name."""
    return {name: value for reporter in REPORTERS for name, value in reporter(workspace).items()}
