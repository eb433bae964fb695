"""The tool `run_compactor`."""

from holdover.ingest.freshness import read_open_transcripts
from holdover.mcp.calls import Call, Tool
from holdover.memory.model import AGENT


def run_compactor(call: Call, dry_run: bool = True, since_days: int = 7) -> str:
    """List lessons that recurred across sessions. dry_run=false makes proven ones soft rules."""
    from holdover.learning import promotion
    from holdover.learning.reports import render_candidates

    workspace = call.workspace
    read_open_transcripts(workspace)
    if dry_run:
        return render_candidates(promotion.review(workspace, since_days), since_days)
    return render_candidates(promotion.promote(workspace, AGENT, since_days), since_days)


TOOLS = [Tool(run_compactor)]
