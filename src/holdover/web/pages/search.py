"""Search, with its filters."""

from starlette.responses import Response

from holdover.journal.lookup import thread_of
from holdover.journal.threads import find_thread
from holdover.memory.model import LESSON, TYPES
from holdover.recall.search import freshen, recall
from holdover.search.query import Hit
from holdover.store.errors import HoldoverError
from holdover.web.request import PageRequest

_FILTERS = ("scope", "file", "outcome", "since", "until")


def results(request: PageRequest) -> Response:
    """The hits for a question. With filters alone, the newest that pass them."""
    pager, problem, hits = request.pager(20), "", list[Hit]()
    filters = {name: request[name] or None for name in _FILTERS}
    is_asked = bool(request["q"] or request["type"] or any(filters.values()))
    if is_asked:
        freshen(request.workspace)
        types = [request["type"]] if request["type"] else []
        try:
            hits = recall(
                request.workspace,
                request["q"],
                limit=pager.reach,
                types=types,
                episodes=True,
                **filters,
            )
        except HoldoverError as error:
            problem = str(error)
    db = request.workspace.db
    shown = [
        (hit, thread_of(db, hit.id) or find_thread(db, hit.session)) for hit in pager.cut(hits)
    ]
    return request.show(
        "search", 400 if problem else 200, hits=shown, pager=pager, problem=problem,
        is_asked=is_asked, types=TYPES, lesson_tag=LESSON,
    )  # fmt: skip
