"""The tool `assemble_context`."""

from holdover.assembly.context import DEFAULT_BUDGET, assemble
from holdover.mcp.calls import Call, Tool


def assemble_context(
    call: Call, task: str, project_id: str | None = None, budget_tokens: int = DEFAULT_BUDGET
) -> str:
    """The laws, skills, working state and memories that a task needs, within a token budget."""
    context = assemble(
        call.workspace, task, budget=budget_tokens, project_id=project_id, thread=call.thread
    )
    return context.text if context.items else "Nothing is known that bears on this task."


TOOLS = [Tool(assemble_context, read_only=True)]
