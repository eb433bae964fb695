"""A subagent starts."""

from holdover.constitution import hooks as constitution
from holdover.hook_context import Handler
from holdover.lessons import hooks as lessons
from holdover.pitfalls import hooks as pitfalls
from holdover.session import hooks as session
from holdover.skills import hooks as skills

HANDLERS: list[Handler] = [
    constitution.offer_laws,
    skills.introduce_skills,
    lessons.offer_lessons,
    pitfalls.warn_of_pitfalls,
    session.ask_for_claim_marks,
]
