"""The host is about to compact the context."""

from holdover.feedback import hooks as feedback
from holdover.hook_context import Handler
from holdover.ingest import turns

HANDLERS: list[Handler] = [turns.index_new_turns, feedback.judge_if_due]
