"""The tool `load_constitution`."""

from typing import Literal

from holdover.cartridges.constitution import loading
from holdover.mcp.calls import Call, Tool


def load_constitution(
    call: Call,
    project_id: str | None = None,
    mode: Literal["minimal", "compact", "full"] = "compact",
) -> str:
    """The project's laws, constraints and patterns. Omit project_id for this project's."""
    loaded = loading.load_constitution(call.workspace, project_id, mode)
    return "\n\n".join([loaded.text, *loaded.warnings])


TOOLS = [Tool(load_constitution, read_only=True)]
