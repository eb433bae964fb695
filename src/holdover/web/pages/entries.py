"""Whatever has an id and no page of its own: a message, a call, a commit, a handoff."""

from __future__ import annotations

from typing import Any

from starlette.responses import Response

from holdover.maintenance import forget
from holdover.memory.model import FORGOTTEN, LIVE, USER
from holdover.memory.table import with_prefix
from holdover.pipeline.show import entries_with_prefix
from holdover.web.request import NotFoundError, PageRequest

_CHANGES = {"forget": forget.forget_entry, "undo": forget.undo}
_SHOWN_APART = ("id", "kind", "by", "at", "text", "state", "session", "output")
_PLACE = (
    "SELECT session, agent FROM events JOIN threads ON threads.id = thread"
    " WHERE events.id = ? ORDER BY copy LIMIT 1"
)


def detail(visit: PageRequest) -> Response:
    """The whole text, and where it came from."""
    # `show` would count as a use of the memory, and put off its expiry.
    if len(memories := with_prefix(visit.workspace, visit.name)) == 1:
        return visit.go("memories", memories[0].id)
    entry, db = _find(visit), visit.workspace.db
    is_withheld = db.execute("SELECT 1 FROM withheld WHERE id = ?", (entry["id"],)).fetchone()
    state = entry.get("state", LIVE)
    return visit.show(
        "entry",
        entry=entry,
        state=FORGOTTEN if is_withheld and state == LIVE else state,
        place=db.execute(_PLACE, (entry["id"],)).fetchone(),
        details={key: value for key, value in entry.items() if value and key not in _SHOWN_APART},
    )


def change(visit: PageRequest) -> Response:
    """Forget it, or bring it back."""
    action, entry = visit.choice("action", _CHANGES), _find(visit)
    _CHANGES[action](visit.workspace, entry, USER)
    visit.site.surveys.discard()
    return visit.go("entries", entry["id"], done=action)


def _find(visit: PageRequest) -> dict[str, Any]:
    """Unlike `show`, this does not teach search that a hit was useful: the user is inspecting."""
    entries = entries_with_prefix(visit.workspace, visit.name)
    found = {entry["id"]: entry for entry in entries}
    if visit.name not in found and len(found) != 1:
        cause = "Several ids start with" if found else "Nothing has the id"
        raise NotFoundError(f"{cause} {visit.name[:200]}; search for it by its words")
    return dict(found.get(visit.name) or found.popitem()[1])
