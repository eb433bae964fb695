"""What Holdover has cost, and how much of it was used."""

from starlette.responses import Response

from holdover.feedback.statistics import use_by_kind
from holdover.maintenance import status
from holdover.memory import show
from holdover.web.request import PageRequest

_EVENT_TYPES = {
    "outcome": "After a command",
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


def figures(request: PageRequest) -> Response:
    """The figures of `holdover status`."""
    workspace = request.workspace
    report = status.status(workspace) | show.status(workspace)
    return request.show(
        "usage", report=report, use=use_by_kind(workspace), event_types=_EVENT_TYPES
    )
