"""A subagent has finished."""

from holdover.hook_context import Handler
from holdover.session import hooks as session

HANDLERS: list[Handler] = [session.grade_report]
