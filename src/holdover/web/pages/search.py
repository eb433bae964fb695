"""Search, with its filters."""

from __future__ import annotations

from starlette.responses import Response

from holdover.memory.model import TYPES
from holdover.recall.search import freshen, recall
from holdover.search.query import Hit
from holdover.store.errors import HoldoverError
from holdover.web.request import PageRequest

_FILTERS = ("scope", "file", "outcome", "since", "until")


def results(visit: PageRequest) -> Response:
    """The hits for a question. With filters alone, the newest that pass them."""
    pager, problem, hits = visit.pager(20), "", list[Hit]()
    filters = {name: visit[name] or None for name in _FILTERS}
    is_asked = bool(visit["q"] or visit["type"] or any(filters.values()))
    if is_asked:
        freshen(visit.workspace)
        types = [visit["type"]] if visit["type"] else []
        try:
            hits = recall(visit.workspace, visit["q"], limit=pager.reach, types=types, **filters)
        except HoldoverError as error:
            problem = str(error)
    return visit.show(
        "search", 400 if problem else 200, hits=pager.cut(hits), pager=pager, problem=problem,
        is_asked=is_asked, types=TYPES,
    )  # fmt: skip
