"""A session ends."""

from holdover.feedback import hooks as feedback
from holdover.handoffs import hooks as handoffs
from holdover.hook_context import Handler
from holdover.ingest import turns
from holdover.lessons import hooks as lessons
from holdover.memory import hooks as memory
from holdover.pitfalls import hooks as pitfalls
from holdover.promotion import hooks as promotion
from holdover.sync import hooks as sync

HANDLERS: list[Handler] = [
    memory.save_from_session,
    handoffs.derive_handoff,
    turns.index_new_turns,
    pitfalls.find_pitfalls,
    feedback.judge_injections,
    promotion.count_candidates,
    sync.start_background_sync,
    lessons.start_learning,
]
