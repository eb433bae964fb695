"""The memories that begin a session, and those that join a restore."""

from __future__ import annotations

from holdover.memory import settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.moment import Moment


def at_start(moment: Moment) -> None:
    """Offer the user's preferences, open work, and the most useful of the other memories."""
    if settings.BRIEF.of(moment.workspace.config) and _has_memories(moment):
        from holdover.assembly.memory_items import opening_items

        moment.offer(*opening_items(moment))


def at_restore(moment: Moment) -> None:
    """Offer the user's preferences again, and the memories that bear on the current request."""
    if settings.IN_RESTORE.of(moment.workspace.config) and _has_memories(moment):
        from holdover.assembly.memory_items import restored_items

        moment.offer(*restored_items(moment))


def _has_memories(moment: Moment) -> bool:
    query = "SELECT 1 FROM memories WHERE state = 'live' AND NOT tentative LIMIT 1"
    return any(db.execute(query).fetchone() for db in moment.workspace.databases())
