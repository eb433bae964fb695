"""Warning that the context is nearing the point at which the host compacts.

That point is `warnings.compaction_point`, else the host's setting, else where it last compacted by
itself, else the model's window. The agent is told only if it keeps a ledger.
"""

import os
from typing import NamedTuple

from holdover.hook_context import HookContext, Results
from holdover.journal import marks
from holdover.packing.items import STATE, Item, Section
from holdover.store import settings

_SESSIONS_SEARCHED = 30
_OVERSHOOT = 1.05  # past this, the observed point was that of another model or setting
_ADVICE = {
    "info": "",
    "warning": " A good time to finish this step.",
    "critical": " Holdover restores the working state afterwards; or clear now and say “carry on”.",
}


class ContextWarning(NamedTuple):
    """The highest tier reached, as a share, and its warning if that is new."""

    level: float
    notice: str = ""


def context_warning(ctx: HookContext) -> ContextWarning:
    """How full this context window is."""
    thread, config = ctx.thread, ctx.workspace.config
    enabled = [name.lower() for name in settings.WARNINGS_ENABLED.of(config)]
    if not thread.tokens or thread.agent or not enabled:
        return ContextWarning(0.0)
    point, basis = _limit(ctx)
    share = thread.tokens / point if point else 0.0
    tiers = [
        (tier.of(config), name) for name, tier in settings.WARNING_TIERS.items() if name in enabled
    ]
    level, name = max((tier for tier in tiers if 0 < tier[0] <= share), default=(0.0, ""))
    if name:
        window, _, warned = marks.read_mark(thread, marks.WARNED).partition(" ")
        if window != str(thread.context_window) or level > float(warned):
            marks.write_mark(thread, marks.WARNED, f"{thread.context_window} {level}")
            size = f"{share:.0%} of {basis} ({thread.tokens:,} of {point:,} tokens)"
            return ContextWarning(level, f"Holdover: the context is at {size}.{_ADVICE[name]}")
    return ContextWarning(level)


def _limit(ctx: HookContext) -> tuple[int, str]:
    """The configured point, else the observed one, else the model's window; 0 if none is known."""
    point = settings.WARNINGS_COMPACTION_POINT.of(ctx.workspace.config)
    if point := point or ctx.host.compaction_point(os.environ):
        return point, "the compaction point"
    window, observed = ctx.event.context_size, _observed(ctx)
    if ctx.thread.tokens <= observed * _OVERSHOOT and (not window or observed <= window):
        return observed, "where it was last compacted"
    return window, "the model's window"


def _observed(ctx: HookContext) -> int:
    """The size at the host's latest automatic compaction, this session's own first."""
    row = ctx.workspace.db.execute(
        "SELECT tokens FROM events WHERE kind = 'compaction' AND tokens > 0 AND thread IN"
        " (SELECT id FROM threads WHERE host = ? AND agent = '' ORDER BY updated DESC LIMIT ?)"
        " AND json_extract(data, '$.trigger') = 'auto' ORDER BY thread = ? DESC, at DESC LIMIT 1",
        (ctx.host.name, _SESSIONS_SEARCHED, ctx.thread.id),
    ).fetchone()
    return int(row[0]) if row else 0


def ledger_reminder(ctx: HookContext) -> Results:
    """All else is in the journal already, so only an agent with a ledger has anything to do."""
    edited = [path for call in ctx.thread.actions("edit", 300) for path in call.paths]
    ledgers = [path for path in edited if os.path.basename(path).lower().startswith("continuity")]
    ledgers = [path for path in ledgers if path.lower().endswith(".md")]
    if ledgers and settings.INJECT_LEDGER.of(ctx.workspace.config):
        line = f"The context will soon be compacted: bring your ledger {ledgers[-1]} up to date."
        yield Item("update ledger", "notes", Section("", 0.5), STATE, [line])
