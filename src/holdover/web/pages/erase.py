"""Erasing for good, after a confirmation."""

from starlette.responses import Response

from holdover.journal.threads import find_thread
from holdover.journal.timeline import thread_title
from holdover.maintenance.erase import erase
from holdover.memory.model import PURGED, is_lesson
from holdover.memory.show import memory_entry
from holdover.memory.table import with_prefix
from holdover.pipeline.erasure import erasure_report
from holdover.store.errors import HoldoverError
from holdover.web.pages.entries import find
from holdover.web.request import PageRequest


def confirm(request: PageRequest) -> Response:
    """What would be erased, and the button that does it."""
    # `find` would count as a use of a memory.
    if len(memories := with_prefix(request.workspace, request.name)) == 1:
        entry = memory_entry(request.workspace, memories[0])
        kind = "lesson" if is_lesson(memories[0]) else "memory"
    else:
        entry = find(request)
        kind = str(entry["kind"])
    if entry.get("state") == PURGED:  # the user has gone back to the question
        return request.go("entries", request.name)
    if kind == "session" and (thread := find_thread(request.workspace.db, request.name)):
        entry["text"] = thread_title(thread)
    return request.show("erase", entry=entry, kind=kind)


def change(request: PageRequest) -> Response:
    """Erase it, and say what went and where the text still is."""
    entry = find(request)
    if request["confirmed"] != entry["id"]:
        raise HoldoverError("Erasing takes a confirmation; open the entry and choose Erase")
    report = erasure_report(request.workspace, *erase(request.workspace, entry))
    return request.tell("\n".join(report))
