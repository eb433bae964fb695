"""The host has compacted the context."""

from holdover.constitution import hooks as constitution
from holdover.handoffs import hooks as handoffs
from holdover.hook_context import Handler
from holdover.lessons import hooks as lessons
from holdover.memory import hooks as memory
from holdover.pitfalls import hooks as pitfalls
from holdover.session import hooks as session
from holdover.skills import hooks as skills

HANDLERS: list[Handler] = [
    constitution.offer_laws,
    session.restore_working_state,
    handoffs.index_changed_files,
    skills.introduce_skills,
    handoffs.restore_resumed_handoff,
    lessons.offer_lessons,
    memory.restore_memories,
    pitfalls.warn_of_pitfalls,
    handoffs.restore_background,
    session.ask_again_for_claim_marks,
]
