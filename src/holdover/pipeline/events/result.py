"""A tool has run. The event also carries a start or restore that is still pending."""

from holdover.hook_context import Handler
from holdover.pitfalls import hooks as pitfalls

HANDLERS: list[Handler] = [pitfalls.offer_cure]
