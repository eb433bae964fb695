"""The tool `load_skill`."""

from typing import Literal

from holdover.assembly.skill_library import SkillLibrary
from holdover.cartridges.skills import history
from holdover.mcp.calls import Call, Tool


def load_skill(call: Call, name: str, mode: Literal["minimal", "compact", "full"] = "full") -> str:
    """A skill's instructions, by its name."""
    with SkillLibrary(call.workspace) as library:
        skill = library.get(name, for_agent=True)
        text = library.render(skill, mode)
    # Not every host shows its MCP calls to a hook.
    if mode != "minimal" and call.thread:
        history.note(call.thread, history.LOADED, skill.name)
    return text


TOOLS = [Tool(load_skill, read_only=True)]
