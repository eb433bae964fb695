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

# Laws come first, so that a hook that runs out of time has them.
STEPS: dict[str, tuple[str, ...]] = {
    "start": (
        "assembly.laws",
        "ingest.commits",
        "ingest.artifacts",
        "ingest.lessons",
        "ingest.handoffs",
        "ingest.indexing",
        "assembly.skills",
        "assembly.resuming",
        "assembly.brief",
        "assembly.background",
        "learning.feedback",
        "learning.notice",
        "upkeep.retention",
        "exchange.autosync",
    ),
    "prompt": (
        "assembly.laws",
        "assembly.restore",
        "assembly.skills",
        "assembly.resuming",
        "assembly.recollection",
        "assembly.pressure",
        "assembly.reports",
    ),
    "tool": ("assembly.laws", "ingest.callers", "assembly.skills", "assembly.recollection"),
    "result": (),
    "request": (),
    "stop": (
        "ingest.commits",
        "ingest.lessons",
        "ingest.handoffs",
        "ingest.indexing",
        "assembly.pressure",
        "learning.notice",
    ),
    "subagent": ("assembly.laws", "assembly.skills", "assembly.reports"),
    "report": ("assembly.reports",),
    "compacting": ("ingest.indexing", "learning.feedback"),
    "restore": (
        "assembly.laws",
        "assembly.restore",
        "ingest.artifacts",
        "assembly.skills",
        "assembly.resuming",
        "assembly.brief",
        "assembly.background",
        "assembly.reports",
    ),
    "end": (
        "ingest.lessons",
        "ingest.handoffs",
        "ingest.indexing",
        "learning.feedback",
        "learning.notice",
        "exchange.autosync",
    ),
    "index": (
        "ingest.constitutions",
        "ingest.backfill",
        "ingest.commits",
        "ingest.artifacts",
        "ingest.skills",
        "ingest.lessons",
        "ingest.handoffs",
        "ingest.indexing",
        "ingest.vectors",
        "learning.feedback",
        "learning.notice",
        "upkeep.retention",
    ),
    "show": (
        "ingest.constitutions",
        "assembly.resuming",
        "assembly.memories",
        "assembly.lookup",
        "assembly.recall",
        "learning.notice",
    ),
    "status": (
        "upkeep.usage",
        "ingest.constitutions",
        "ingest.skills",
        "assembly.resuming",
        "assembly.memories",
        "assembly.recall",
        "learning.feedback",
    ),
    "doctor": (
        "upkeep.health",
        "ingest.constitutions",
        "ingest.artifacts",
        "ingest.skills",
        "ingest.vectors",
        "upkeep.retention",
        "exchange.autosync",
    ),
}


def load_step(module: str, occasion: str) -> Callable[..., Any]:
    """A module's function for an occasion."""
    name = f"holdover.{module}"
    __import__(name)
    step: Callable[..., Any] = getattr(sys.modules[name], f"at_{occasion}")
    return step


def modules_for(occasion: str) -> tuple[str, ...]:
    """The modules that take part in an occasion."""
    return STEPS[occasion]


def run_steps(occasion: str, *arguments: object) -> list[Any]:
    """The result of each step of an occasion, outside hooks."""
    return [load_step(module, occasion)(*arguments) for module in modules_for(occasion)]
