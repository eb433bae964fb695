"""A session starts. Laws come first, so that a hook that runs out of time has them."""

from holdover.constitution import hooks as constitution
from holdover.feedback import hooks as feedback
from holdover.handoffs import hooks as handoffs
from holdover.hook_context import Handler
from holdover.ingest import commits, turns
from holdover.lessons import hooks as lessons
from holdover.maintenance import retention
from holdover.memory import hooks as memory
from holdover.pitfalls import hooks as pitfalls
from holdover.promotion import hooks as promotion
from holdover.skills import hooks as skills
from holdover.sync import hooks as sync

HANDLERS: list[Handler] = [
    constitution.offer_laws,
    commits.index_new_commits,
    handoffs.index_changed_files,
    retention.withdraw_guesses,
    memory.save_from_killed_sessions,
    handoffs.derive_missed_handoffs,
    turns.index_new_turns,
    skills.introduce_skills,
    handoffs.offer_previous_work,
    lessons.offer_lessons,
    memory.offer_opening_memories,
    pitfalls.find_pitfalls,
    pitfalls.warn_of_pitfalls,
    handoffs.offer_background,
    feedback.judge_missed_injections,
    promotion.announce_candidates,
    lessons.announce_lessons,
    retention.tidy_daily,
    sync.start_background_sync,
    lessons.start_learning,
]
