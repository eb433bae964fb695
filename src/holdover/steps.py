"""Which modules take part in which occasion, in order.

The table lets a hook import only what its event needs, and lets one step fail without the
others. A module that is listed for the occasion `x` has a function `at_x`:

- a hook's occasions: `at_x(moment) -> None`
- `at_index(workspace, progress) -> dict[str, int]`: catch up, and count what was done
- `at_show(workspace, prefix) -> list[dict]`: what has such an id: id, kind, by, at, text, ...
- `at_status(workspace) -> dict[str, object]`: figures for `status`
- `at_doctor(workspace) -> list[Finding]`
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_ALL = (
    "upkeep.health",
    "upkeep.usage",
    "assembly.laws",
    "assembly.restore",
    "ingest.constitutions",
    "ingest.backfill",
    "ingest.commits",
    "ingest.artifacts",
    "ingest.skills",
    "ingest.callers",
    "ingest.lessons",
    "ingest.handoffs",
    "ingest.indexing",
    "ingest.vectors",
    "assembly.skills",
    "assembly.resuming",
    "assembly.brief",
    "assembly.recollection",
    "assembly.background",
    "assembly.pressure",
    "assembly.reports",
    "assembly.memories",
    "assembly.lookup",
    "assembly.recall",
    "learning.feedback",
    "learning.notice",
    "upkeep.retention",
    "exchange.autosync",
)
STEPS: dict[str, tuple[str, ...]] = dict.fromkeys(
    (
        *("start", "prompt", "tool", "result", "request", "stop", "subagent", "report"),
        *("compacting", "restore", "end", "index", "show", "status", "doctor"),
    ),
    _ALL,
)


def load_step(module: str, occasion: str) -> Callable[..., Any]:
    """A module's function for an occasion."""
    name = f"holdover.{module}"
    __import__(name)
    step: Callable[..., Any] = getattr(sys.modules[name], f"at_{occasion}")
    return step


def modules_for(occasion: str) -> list[str]:
    """The modules that take part in an occasion."""
    import os

    found = []
    for module in STEPS[occasion]:
        path = os.path.join(os.path.dirname(__file__), *module.split(".")) + ".py"
        if os.path.exists(path):
            with open(path, encoding="utf-8") as file:
                if f"at_{occasion}" in file.read():
                    found.append(module)
    return found


def run_steps(occasion: str, *arguments: object) -> list[Any]:
    """The result of each step of an occasion, outside hooks."""
    return [load_step(module, occasion)(*arguments) for module in modules_for(occasion)]
