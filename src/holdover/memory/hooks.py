"""Hook handlers that inject memories, and save new ones from prompts and sessions."""

from holdover.hook_context import HookContext, Notice, Results
from holdover.memory.extraction import (
    RECENT_SESSIONS,
    drop_rewound,
    extract_from_prompts,
    extract_from_session,
    unprocessed_sessions,
)
from holdover.memory.render import opening_items, restored_items
from holdover.memory.source_review import unmark_disproved
from holdover.packing.items import clip
from holdover.store import settings
from holdover.store.ids import short


def offer_opening_memories(ctx: HookContext) -> Results:
    """Offer the user's preferences, open work, and the most useful of the other memories."""
    if settings.INJECT_BRIEF.of(ctx.workspace.config) and _has_memories(ctx):
        yield from opening_items(ctx)


def restore_memories(ctx: HookContext) -> Results:
    """Offer the user's preferences again, and the memories that bear on the current request."""
    if settings.INJECT_RESTORE_MEMORIES.of(ctx.workspace.config) and _has_memories(ctx):
        yield from restored_items(ctx)


def save_from_prompts(ctx: HookContext) -> Results:
    """Save what the user has asked to have remembered, and tell them."""
    for saved in extract_from_prompts(ctx.workspace, min(0.1, ctx.time_left() / 4)):
        if not (saved.was_standing or saved.memory.tentative):
            name = short(saved.memory.id)
            words = clip(saved.memory.content, 80)
            yield Notice(f"Holdover will remember “{words}” (undo: holdover forget {name})")
    if not ctx.event.agent:
        drop_rewound(ctx.workspace, ctx.thread)
        unmark_disproved(ctx.workspace, ctx.thread.session)


def save_from_killed_sessions(ctx: HookContext) -> None:
    """Catch up with sessions that were killed."""
    extract_from_prompts(ctx.workspace, min(0.1, ctx.time_left() / 4))
    for thread in unprocessed_sessions(ctx.workspace, RECENT_SESSIONS)[:1]:
        extract_from_session(ctx.workspace, thread)


def save_from_session(ctx: HookContext) -> None:
    """Learn from the session that is over."""
    extract_from_prompts(ctx.workspace, ctx.time_left() / 4)
    extract_from_session(ctx.workspace, ctx.thread)


def _has_memories(ctx: HookContext) -> bool:
    query = "SELECT 1 FROM memories WHERE state = 'live' AND NOT tentative LIMIT 1"
    return any(db.execute(query).fetchone() for db in ctx.workspace.databases())
