"""A request goes to the model. The event only carries a pending start or restore."""

from holdover.hook_context import Handler

HANDLERS: list[Handler] = []
