"""What Holdover has cost, and how much of it was used."""

from starlette.responses import Response

from holdover.pipeline import status
from holdover.text.dates import parse_when
from holdover.web.request import PageRequest

_PERIODS = {"all": "All time", "30d": "30 days", "7d": "7 days", "24h": "24 hours"}
_COSTS = {
    "hooks": "Added by hooks",
    "mcp_results": "MCP results",
    "tool_definitions": "Tool definitions",
    "learning": "Learning",
    "denials": "Denials",
}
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
    """The figures of `holdover status`, for a period."""
    period = request.choice("since", _PERIODS)
    report = status.figures(request.workspace, 0.0 if period == "all" else parse_when(period))
    return request.show(
        "usage", report=report, period=period, periods=_PERIODS, costs=_COSTS,
        event_types=_EVENT_TYPES,
    )  # fmt: skip
