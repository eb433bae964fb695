"""The user has sent a prompt."""

from holdover.constitution import hooks as constitution
from holdover.handoffs import hooks as handoffs
from holdover.hook_context import Handler
from holdover.lessons import hooks as lessons
from holdover.recall import hooks as recall
from holdover.session import hooks as session
from holdover.skills import hooks as skills

HANDLERS: list[Handler] = [
    constitution.offer_laws,
    session.retract_rewound_messages,
    skills.route_prompt,
    handoffs.resume_if_asked,
    lessons.offer_for_prompt,
    recall.recall_for_prompt,
    session.warn_and_ask_for_ledger,
    session.report_false_marks,
]
