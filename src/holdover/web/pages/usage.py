"""What Holdover has cost, and how much of it was used."""

from __future__ import annotations

from starlette.responses import Response

from holdover.assembly import memories
from holdover.learning.statistics import use_by_kind
from holdover.upkeep import usage
from holdover.web.visits import Visit

_OCCASIONS = {
    "start": "Session start",
    "prompt": "Prompt",
    "tool": "Before a tool",
    "result": "After a tool",
    "request": "Model request",
    "stop": "End of turn",
    "subagent": "Subagent start",
    "report": "Subagent end",
    "compacting": "Before compaction",
    "restore": "After compaction",
    "end": "Session end",
}


def figures(visit: Visit) -> Response:
    """The figures of `holdover status`."""
    workspace = visit.workspace
    report = usage.at_status(workspace) | memories.at_status(workspace)
    return visit.show("usage", report=report, use=use_by_kind(workspace), occasions=_OCCASIONS)
