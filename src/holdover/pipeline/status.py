"""`status`: each feature's figures."""

from collections.abc import Callable

from holdover.constitution import status as constitution
from holdover.feedback.statistics import use_by_kind
from holdover.handoffs import show as handoffs
from holdover.lessons import status as lessons
from holdover.lessons.usage import load_usage
from holdover.maintenance import status as store
from holdover.memory import show as memory
from holdover.recall import search as recall
from holdover.skills import status as skills
from holdover.store.costs import LEARNING, load_costs
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time

REPORTERS: list[Callable[[Workspace], dict[str, object]]] = [
    store.status,
    constitution.status,
    skills.status,
    handoffs.status,
    memory.status,
    lessons.status,
    recall.status,
]


def figures(workspace: Workspace, since: float = 0.0) -> dict[str, object]:
    """All the figures, by name. Those of usage are for the time since `since`."""
    stored = {name: value for reporter in REPORTERS for name, value in reporter(workspace).items()}
    return stored | _usage(workspace, since)


def _usage(workspace: Workspace, since: float) -> dict[str, object]:
    """`cost` adds up to its total; `injected`, and `use` with the headings, to its hooks."""
    injected, use = store.injections(workspace, since), use_by_kind(workspace, since)
    cost = {"hooks": _total(injected), **load_costs(workspace, iso_time(since))}
    if not since:  # this sum outlasts the log
        cost[LEARNING]["tokens"] = load_usage(workspace.home).tokens_by_project.get(
            workspace.project_id, 0
        )
    in_items = sum(one["tokens"] for one in use.values())
    return {
        "cost": cost | {"total": _total(cost)},
        "injected": injected,
        "use": use,
        "heading_tokens": cost["hooks"]["tokens"] - in_items,
        "hook_times": store.hook_times(workspace, since),
    }


def _total(rows: dict[str, dict[str, int]]) -> dict[str, int]:
    return {name: sum(row[name] for row in rows.values()) for name in ("times", "tokens")}
