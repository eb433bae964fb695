"""A tool has run. The event only carries a start or restore that is still pending."""

from holdover.hook_context import Handler

HANDLERS: list[Handler] = []
