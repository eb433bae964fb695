"""The last step of a hook: packing what was offered, and recording what is sent."""

from __future__ import annotations

from holdover.assembly import settings
from holdover.hosts import signals
from holdover.hosts.shell import holdover_command
from holdover.journal.injections import record_injection
from holdover.packing.packer import HOOK_BYTES, Packed, pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment

_BUDGETS = {
    signals.START: settings.START_BUDGET,
    signals.SUBAGENT: settings.START_BUDGET,
    signals.TOOL: settings.TOOL_BUDGET,
}
_HEADER = "# From Holdover, this project's memory"
_RESTORE_HEADER = (
    "# Restored by Holdover after compaction\n"
    "From the session's own record: where the summary differs, this is exact."
)


def pack_offers(moment: Moment, in_context: set[str]) -> Packed:
    """Fit what the steps offered, less what the model has already, into the hook's budget."""
    items = {item.id: item for item in reversed(moment.items) if item.id not in in_context}
    budget = _BUDGETS.get(moment.signal.occasion, settings.PROMPT_BUDGET)
    command = holdover_command(moment.workspace.home)
    return pack(
        [item for item in moment.items if items.get(item.id) is item],
        (settings.RESTORE_BUDGET if moment.restoring else budget).of(moment.workspace.config),
        most_bytes=HOOK_BYTES,
        header=_RESTORE_HEADER if moment.restoring else _HEADER,
        how_to_fetch=f"`{command} show ID` prints any [ID] whole." + moment.more_in_footer,
    )


def record_delivery(moment: Moment, packed: Packed) -> None:
    """Note what the model was given, so that it is counted and not given again."""
    occasion = signals.RESTORE if moment.restoring else moment.signal.occasion
    items = [(p.item.id, p.item.kind, p.tokens) for p in packed.included]
    record_injection(moment.thread, occasion, packed.text, packed.tokens, items)
