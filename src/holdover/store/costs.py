"""A log of the tokens that Holdover costs outside its injections, which are in the journal.

It is no table, since a denial opens no database.
"""

from holdover.store import logs
from holdover.store.workspace import Workspace

MCP_RESULTS, TOOL_DEFINITIONS = "mcp_results", "tool_definitions"
LEARNING, DENIALS = "learning", "denials"
KINDS = (MCP_RESULTS, TOOL_DEFINITIONS, LEARNING, DENIALS)
_LOG = "costs.log"
_MOST_BYTES = 10_000_000


def record_cost(workspace: Workspace, kind: str, tokens: int, *, times: int = 1) -> None:
    """Note tokens that a model was given or wrote."""
    logs.append(workspace.home, _LOG, f"{workspace.project_id}\t{kind}\t{times}\t{tokens}")


def load_costs(workspace: Workspace, since: str) -> dict[str, dict[str, int]]:
    """The project's `times` and `tokens` of each kind, from an ISO time on."""
    costs = {kind: {"times": 0, "tokens": 0} for kind in KINDS}
    for name in (f"{_LOG}.1", _LOG):
        for entry in logs.recent_entries(workspace.home, name, _MOST_BYTES):
            match entry:
                case [at, workspace.project_id, kind, times, tokens] if at >= since:
                    if kind in costs and times.isdecimal() and tokens.isdecimal():
                        costs[kind]["times"] += int(times)
                        costs[kind]["tokens"] += int(tokens)
    return costs
