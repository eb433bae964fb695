"""Hook handlers that find pitfalls, warn of them, and give the cure with a failure."""

from holdover.hook_context import HookContext, Results
from holdover.journal.events import OK
from holdover.journal.excerpts import excerpt
from holdover.journal.lookup import is_withheld
from holdover.journal.redaction import redact_bounded
from holdover.pitfalls.detection import record_failures
from holdover.pitfalls.failures import read_failure
from holdover.pitfalls.listing import list_pitfalls
from holdover.pitfalls.render import cure_item, frequent_items
from holdover.pitfalls.table import load_pitfalls
from holdover.store import settings

_SECONDS = 0.05


def find_pitfalls(ctx: HookContext) -> None:
    """Keep the new failures, with what worked after them."""
    record_failures(ctx.workspace, min(_SECONDS, ctx.time_left() / 4))


def warn_of_pitfalls(ctx: HookContext) -> Results:
    """Offer the most frequent pitfalls."""
    if settings.INJECT_PITFALLS.of(ctx.workspace.config):
        yield from frequent_items(list_pitfalls(ctx.workspace.db))


def offer_cure(ctx: HookContext) -> Results:
    """Offer what worked when a command last failed as it just has."""
    call = ctx.event.finished
    if not call or call.status == OK or not settings.INJECT_PITFALLS.of(ctx.workspace.config):
        return
    # As the journal keeps them, so that the signature is the same.
    call.text, call.output = redact_bounded(call.text), excerpt(call.output)
    if failure := read_failure(call):
        db = ctx.workspace.db
        known = load_pitfalls(db, [failure.signature(command) for command in failure.suspects])
        yield from [cure_item(one) for one in known if not is_withheld(db, one.id)][:1]
