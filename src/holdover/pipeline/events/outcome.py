"""A shell command has ended, and may have failed. The journal is not brought up to date."""

from holdover.hook_context import Handler
from holdover.pitfalls import hooks as pitfalls

HANDLERS: list[Handler] = [pitfalls.offer_cure]
