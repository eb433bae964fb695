"""Erasing for good, after a confirmation."""

from starlette.responses import Response

from holdover.maintenance.erase import erase
from holdover.memory.model import is_lesson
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
        return request.show(
            "erase", entry=entry, kind="lesson" if is_lesson(memories[0]) else "memory"
        )
    entry = find(request)
    return request.show("erase", entry=entry, kind=entry["kind"])


def change(request: PageRequest) -> Response:
    """Erase it, and say what went and where the text still is."""
    entry = find(request)
    if request["confirmed"] != entry["id"]:
        raise HoldoverError("Erasing takes a confirmation; open the entry and choose Erase")
    report = erasure_report(request.workspace, *erase(request.workspace, entry))
    return request.tell("\n".join(report))
