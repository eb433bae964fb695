"""A tool is about to run: the gate."""

from holdover.constitution import hooks as constitution
from holdover.hook_context import Handler
from holdover.ingest import mcp_callers
from holdover.lessons import hooks as lessons
from holdover.recall import hooks as recall
from holdover.skills import enforce

HANDLERS: list[Handler] = [
    constitution.enforce_laws,
    mcp_callers.note_mcp_caller,
    enforce.enforce_skill_rules,
    lessons.offer_for_call,
    recall.recall_for_edit,
]
