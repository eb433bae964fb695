"""The one loop that runs an event's handlers, for hooks, previews and `guard`."""

from collections.abc import Callable
from importlib import import_module

from holdover.hook_context import Handler, HookContext, HookTimeout
from holdover.hosts.hook_events import EventType

ErrorHandler = Callable[[Exception], None]


def handlers_for(event_type: EventType) -> list[Handler]:
    """An event's handlers, in order."""
    handlers: list[Handler] = import_module(f"holdover.pipeline.events.{event_type}").HANDLERS
    return handlers


def run_handlers(ctx: HookContext, on_error: ErrorHandler) -> None:
    """Collect the results of all the context's events. One handler's failure stops no other."""
    for event_type in ctx.event_types:
        for handler in handlers_for(event_type):
            if ctx.time_left() <= 0:
                raise HookTimeout(f"it ran out of time before {handler.__name__}")
            run_handler(ctx, handler, on_error)


def run_handler(ctx: HookContext, handler: Handler, on_error: ErrorHandler) -> bool:
    """Collect one handler's results, and return whether it finished."""
    try:
        for result in handler(ctx) or ():
            ctx.results.append(result)
    except Exception as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_INTERRUPT":
            raise HookTimeout("a query ran out of time") from error
        on_error(error)
        return False
    return True
