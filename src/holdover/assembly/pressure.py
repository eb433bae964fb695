"""Warning that the context is nearing the point at which the host compacts."""

from __future__ import annotations

import os

from holdover.continuity import marks, settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment

_SESSIONS_SEARCHED = 30
_OVERSHOOT = 1.05  # past this, the observed point was that of another model or setting
_ADVICE = {
    "info": "",
    "warning": " A good time to finish this step.",
    "critical": " Holdover restores the working state afterwards; or clear now and say “carry on”.",
}


def at_stop(moment: Moment) -> None:
    """Tell the user of the highest tier reached, once in each context window."""
    _warn(moment)


def at_prompt(moment: Moment) -> None:
    """The same; and an agent that keeps a ledger is asked to bring it up to date."""
    if _warn(moment) >= settings.TIERS["warning"].of(moment.workspace.config):
        _advise(moment)


def _warn(moment: Moment) -> float:
    """Returns the highest tier that has been reached in this window, as a share."""
    thread, config = moment.thread, moment.workspace.config
    enabled = [name.lower() for name in settings.TIERS_ON.of(config)]
    if not thread.tokens or thread.agent or not enabled:
        return 0.0
    point, basis = _limit(moment)
    share = thread.tokens / point if point else 0.0
    tiers = [(tier.of(config), name) for name, tier in settings.TIERS.items() if name in enabled]
    level, name = max((tier for tier in tiers if 0 < tier[0] <= share), default=(0.0, ""))
    if name:
        window, _, warned = marks.read_mark(thread, marks.WARNED).partition(" ")
        if window != str(thread.context_window) or level > float(warned):
            marks.write_mark(thread, marks.WARNED, f"{thread.context_window} {level}")
            moment.notify(
                f"Holdover: the context is at {share:.0%} of {basis} "
                f"({thread.tokens:,} of {point:,} tokens).{_ADVICE[name]}"
            )
    return level


def _limit(moment: Moment) -> tuple[int, str]:
    """The configured point, else the observed one, else the model's window; 0 if none is known."""
    point = settings.COMPACTION_POINT.of(moment.workspace.config)
    if point := point or moment.host.compaction_point(os.environ):
        return point, "the compaction point"
    window, observed = moment.signal.context_size, _observed(moment)
    if moment.thread.tokens <= observed * _OVERSHOOT and (not window or observed <= window):
        return observed, "where it was last compacted"
    return window, "the model's window"


def _observed(moment: Moment) -> int:
    """The size at the host's latest automatic compaction, this session's own first."""
    row = moment.workspace.db.execute(
        "SELECT tokens FROM events WHERE kind = 'compaction' AND tokens > 0 AND thread IN"
        " (SELECT id FROM threads WHERE host = ? AND agent = '' ORDER BY updated DESC LIMIT ?)"
        " AND json_extract(data, '$.trigger') = 'auto' ORDER BY thread = ? DESC, at DESC LIMIT 1",
        (moment.host.name, _SESSIONS_SEARCHED, moment.thread.id),
    ).fetchone()
    return int(row[0]) if row else 0


def _advise(moment: Moment) -> None:
    """All else is in the journal already, so only an agent with a ledger has anything to do."""
    edited = [path for call in moment.thread.actions("edit", 300) for path in call.paths]
    ledgers = [path for path in edited if os.path.basename(path).lower().startswith("continuity")]
    ledgers = [path for path in ledgers if path.lower().endswith(".md")]
    if ledgers and settings.LEDGER.of(moment.workspace.config):
        from holdover.packing.items import STATE, Item, Section

        line = f"The context will soon be compacted: bring your ledger {ledgers[-1]} up to date."
        moment.offer(Item("update ledger", "notes", Section("", 0.5), STATE, [line]))
