"""Delivering a hook's text: packing what was offered, and recording what is sent."""

import json
import sqlite3

from holdover.hook_context import Footer, HookContext
from holdover.hosts.hook_events import EventType
from holdover.hosts.registry import holdover_command
from holdover.journal.injections import record_injection
from holdover.packing.items import INSTRUCTION, Item
from holdover.packing.packer import HOOK_BYTES, Packed, pack
from holdover.packing.tokens import count_tokens
from holdover.store import settings
from holdover.store.errors import HoldoverError
from holdover.store.ids import short

_BUDGETS = {
    EventType.RESTORE: settings.BUDGET_RESTORE,
    EventType.PROMPT: settings.BUDGET_PROMPT,
    EventType.START: settings.BUDGET_START,
    EventType.SUBAGENT: settings.BUDGET_START,
    EventType.TOOL: settings.BUDGET_TOOL,
}
_MAY_REST = ("memories", "recollections")
_RESTING = (
    "SELECT subject FROM utilities"
    " WHERE subject IN (SELECT value FROM json_each(?)) AND utility <= -0.5"
)
_PROMOTED = (
    "SELECT source, promotion FROM promotion_sources"
    " WHERE sighting = '' AND source IN (SELECT value FROM json_each(?))"
)
_FRAME = 100  # tokens of heading and footer around an item, at most
_HEADER = "# From Holdover, this project's memory"
_RESTORE_HEADER = (
    "# Restored by Holdover after compaction\n"
    "From the session's own record: where the summary differs, this is exact."
)


def pack_offers(ctx: HookContext, in_context: set[str]) -> Packed:
    """Fit what the handlers offered, less what the model has already, into the hook's budget."""
    offered = ctx.items
    firsts = {item.id: item for item in reversed(offered) if item.id not in in_context}
    items = [item for item in offered if firsts.get(item.id) is item]
    items = _as_learned(ctx, items, in_context)
    command = holdover_command(ctx.workspace.home)
    return pack(
        items,
        _budget(ctx, items),
        most_bytes=HOOK_BYTES,
        header=_RESTORE_HEADER if ctx.restoring else _HEADER,
        how_to_fetch=f"`{command} show ID` prints any [ID] whole." + "".join(ctx.texts(Footer)),
    )


def record_delivery(ctx: HookContext, packed: Packed) -> None:
    """Note what the model was given, so that it is counted and not given again."""
    event_type = EventType.RESTORE if ctx.restoring else ctx.event.type
    items = [(p.item.id, p.item.kind, p.tokens) for p in packed.included]
    words = {p.item.id: p.text for p in packed.included}
    record_injection(ctx.thread, event_type, packed.text, packed.tokens, items, words)


def _as_learned(ctx: HookContext, items: list[Item], in_context: set[str]) -> list[Item]:
    """Leave out what goes unused or has become a law, and give unused kinds less of a restore."""
    if not ctx.restoring and all(item.kind not in _MAY_REST for item in items):
        return items
    try:
        db = ctx.workspace.db
        ids = (json.dumps([item.id for item in items]),)
        left_out = {row[0] for row in db.execute(_RESTING, ids)}
        told = " ".join([*in_context, *(item.id for item in items)])
        promoted = db.execute(_PROMOTED, ids)
        left_out |= {memory for memory, name in promoted if f":learned-{short(name)}@" in told}
        shifts = dict(db.execute("SELECT * FROM restore_shifts")) if ctx.restoring else {}
    except (sqlite3.Error, OSError, HoldoverError):  # the handler that needed it has reported that
        return items
    for item in items:
        if item.priority < INSTRUCTION and (shift := shifts.get(item.kind)):
            item.priority += shift
            item.growth = [priority + shift for priority in item.growth]
    return [item for item in items if item.id not in left_out]


def _budget(ctx: HookContext, items: list[Item]) -> int:
    """The sum for all the event types that this hook serves."""
    config, event_types = ctx.workspace.config, {ctx.event.type, *ctx.event_types}
    keys = [_BUDGETS[one] for one in event_types if one in _BUDGETS] or [settings.BUDGET_PROMPT]
    budget, users_own = (sum(key.of(one) for key in keys) for one in (config, config.users_own()))
    if budget >= users_own:
        return budget
    # A repository may lower a budget, but not so as to squeeze out the user's laws and words.
    vital = [item.renderings[0] for item in items if item.priority >= INSTRUCTION]
    return max(budget, min(users_own, sum(count_tokens(text) + _FRAME for text in vital)))
