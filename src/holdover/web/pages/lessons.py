"""The first screen: lessons with the user's quotes, and pitfalls beside them."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from holdover.feedback.statistics import deliveries
from holdover.lessons import review, store
from holdover.lessons.status import lesson_json
from holdover.maintenance.forget import forget_memory, hidden_with
from holdover.memory.model import USER
from holdover.pitfalls.listing import list_pitfalls
from holdover.pitfalls.render import describe
from holdover.promotion.lookup import still_promoted
from holdover.promotion.table import PROMOTED, load_decisions
from holdover.store.errors import HoldoverError
from holdover.web.request import PageRequest

_VIEWS = {"all": "In force", "unconfirmed": "To review", "rejected": "Rejected"}
_ACTIONS = dict.fromkeys(("confirm", "reword", "reject"))
_MOST_PITFALLS = 20


def listing(
    request: PageRequest, problem: str = "", refused: str = "", typed: str = ""
) -> Response:
    """The most repeated first. The form of a `refused` lesson still has what was `typed`."""
    workspace, view, pager = request.workspace, request.choice("view", _VIEWS), request.pager(25)
    found = (store.rejected_lessons if view == "rejected" else store.lessons_in_force)(workspace)
    if view == "unconfirmed":
        found = [lesson for lesson in found if not store.is_confirmed(lesson)]
    promoted = [one for one in load_decisions(workspace) if one.state == PROMOTED]
    pitfalls = list_pitfalls(workspace.db)[:_MOST_PITFALLS]
    return request.show(
        "lessons", 400 if problem else 200, problem=problem, view=view, views=_VIEWS, pager=pager,
        refused=refused, typed=typed,
        lessons=[lesson_json(workspace, lesson) for lesson in pager.cut(found)],
        promoted={source: one.kind for one in promoted for source in one.sources},
        pitfalls=[(pitfall, describe(pitfall, 120)) for pitfall in pitfalls],
        delivered=deliveries(workspace, "lessons") + deliveries(workspace, "pitfalls"),
    )  # fmt: skip


def change(request: PageRequest) -> Response:
    """Confirm, reword or reject, and go back to the same place in the list."""
    workspace, action = request.workspace, request.choice("action", _ACTIONS)
    lesson = review.find_lesson(workspace, request.name)
    place: dict[str, Any] = {key: request[key] for key in ("view", "page")}
    kept = still_promoted(workspace, lesson.id)
    if action == "reject":
        hidden = hidden_with(workspace, {"id": lesson.id, "kind": "memory"})
        forget_memory(workspace, lesson, USER)
        note = "Rejected. It will not be learned again. You can bring it back under Rejected."
        return request.tell("\n".join([note, *map(str, hidden), *kept]), **place)
    try:
        if action == "reword":
            review.reword(workspace, lesson, request["wording"])
        else:
            review.confirm(workspace, lesson)
    except HoldoverError as error:
        return listing(
            replace(request, path="", name="", fields=place),
            str(error),
            lesson.id,
            request["wording"],
        )
    if kept and action == "reword":
        return request.tell("\n".join(["Reworded.", *kept]), **place)
    response = request.go(**place)
    response.headers["Location"] += f"#{lesson.id}"
    return response
