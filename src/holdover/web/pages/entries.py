"""Whatever has an id and no page of its own: a message, a call, a commit, a handoff."""

from typing import Any

from starlette.responses import Response

from holdover.handoffs.model import load_record
from holdover.journal.lookup import is_withheld, thread_of
from holdover.maintenance import forget
from holdover.memory.model import FORGOTTEN, LIVE, USER
from holdover.memory.table import with_prefix
from holdover.pipeline.show import entries_with_prefix
from holdover.web.request import NotFoundError, PageRequest

_CHANGES = {"forget": forget.forget_entry, "restore": forget.undo}
_SHOWN_APART = ("id", "kind", "by", "at", "text", "state", "session", "output")


def detail(request: PageRequest) -> Response:
    """The whole text, and where it came from."""
    # `show` would count as a use of the memory, and put off its expiry.
    if len(memories := with_prefix(request.workspace, request.name)) == 1:
        return request.go("memories", memories[0].id, done=request["done"])
    entry, db = find(request), request.workspace.db
    state = entry.get("state", LIVE)
    return request.show(
        "entry",
        entry=entry,
        state=FORGOTTEN if state == LIVE and is_withheld(db, entry["id"]) else state,
        place=thread_of(db, entry["id"]),
        session=record.session if (record := load_record(db, entry["id"])) else "",
        hidden=forget.hidden_with(request.workspace, entry),
        details={key: value for key, value in entry.items() if value and key not in _SHOWN_APART},
    )


def change(request: PageRequest) -> Response:
    """Forget it, or bring it back."""
    action, entry = request.choice("action", _CHANGES), find(request)
    _CHANGES[action](request.workspace, entry, USER)
    return request.go("entries", entry["id"], done=action)


def find(request: PageRequest) -> dict[str, Any]:
    """Unlike `show`, this does not teach search that a hit was useful: the user is inspecting."""
    entries = entries_with_prefix(request.workspace, request.name)
    found = {entry["id"]: entry for entry in entries}
    if request.name not in found and len(found) != 1:
        cause = "Several ids start with" if found else "Nothing has the id"
        raise NotFoundError(f"{cause} {request.name[:200]}; search for it by its words")
    return dict(found.get(request.name) or found.popitem()[1])
