"""The agent's turn has ended."""

from holdover.handoffs import hooks as handoffs
from holdover.hook_context import Handler
from holdover.ingest import commits, turns
from holdover.lessons import hooks as lessons
from holdover.memory import hooks as memory
from holdover.pitfalls import hooks as pitfalls
from holdover.promotion import hooks as promotion
from holdover.session import hooks as session

HANDLERS: list[Handler] = [
    commits.index_new_commits,
    memory.save_from_prompts,
    handoffs.note_checkout,
    turns.index_new_turns,
    pitfalls.find_pitfalls,
    session.warn_of_full_context,
    promotion.announce_promotions,
    lessons.announce_lessons,
]
