"""`save_handoff` and `resume_handoff`."""

from __future__ import annotations

from holdover.continuity.handoffs.requests import resume_on_request
from holdover.continuity.handoffs.saving import save
from holdover.continuity.handoffs.schema import Outcome, State
from holdover.ingest import artifacts, handoffs
from holdover.mcp.calls import Call, Tool
from holdover.store.errors import HoldoverError
from holdover.store.ids import short


def save_handoff(
    call: Call,
    task_summary: str | None = None,
    current_state: State | None = None,
    next_steps: list[str] | None = None,
    key_decisions: list[str] | None = None,
    blockers: list[str] | None = None,
    outcome: Outcome | None = None,
    topic: str | None = None,
    tags: list[str] | None = None,
    notes: str | None = None,
) -> str:
    """Improve this session's handoff. Files, commits and test results are recorded already."""
    given = {name: value for name, value in locals().items() if name != "call"}
    if call.agent:
        raise HoldoverError("A subagent has no handoff; put this into your report instead")
    return f"Saved the handoff [{short(save(call.workspace, call.thread, given).id)}]."


def resume_handoff(call: Call, id: str = "") -> str:
    """Go on with an earlier session's work: its goal, next steps, the user's instructions."""
    artifacts.refresh(call.workspace)
    handoffs.refresh(call.workspace)
    return resume_on_request(call.workspace, id, call.thread)[1]


TOOLS = [Tool(save_handoff), Tool(resume_handoff, repeatable=True)]
