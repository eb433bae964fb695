"""Candidates for promotion, and what was decided about them."""

from __future__ import annotations

import os
from functools import partial

from starlette.responses import Response

from holdover.memory.model import USER
from holdover.promotion import promote, table
from holdover.promotion.candidates import THRESHOLD
from holdover.promotion.file_changes import addition
from holdover.store.errors import HoldoverError
from holdover.web.request import NotFoundError, PageRequest

_VIEWS = {"candidates": "Candidates", "decided": "Decided"}
_ACTIONS = dict.fromkeys(("accept", "reject", "undo"))
_MOST_QUOTED = 20


def listing(visit: PageRequest) -> Response:
    """The candidates, best first, or the decisions, newest first."""
    view, pager = visit.choice("view", _VIEWS), visit.pager(20)
    show = partial(visit.show, view=view, views=_VIEWS, pager=pager, threshold=THRESHOLD)
    if view == "decided":
        decided = pager.cut(table.decisions(visit.workspace)[::-1])
        return show("decisions", rows=[(one, _quote(visit, one["sources"])) for one in decided])
    found = visit.site.surveys.candidates(visit.workspace)
    return show("candidates", rows=None if found is None else pager.cut(found))


def detail(visit: PageRequest) -> Response:
    """A candidate's evidence, and the diff that accepting it would make."""
    found = visit.site.surveys.candidates(visit.workspace)
    if found is None:
        return visit.show("candidates", rows=None, view="candidates", views=_VIEWS)
    candidate = next((one for one in found if one.id == visit.name), None)
    if not candidate:
        raise NotFoundError("There is no such candidate; it may have been decided already")
    try:
        change = addition(visit.workspace, candidate, share=bool(visit["share"]))
        path, diff, problem = (
            _shown_path(visit, change.path),
            change.diff().splitlines()[2:],
            "",
        )
    except HoldoverError as error:  # it can still be rejected
        path, diff, problem = "", [], str(error)
    return visit.show(
        "candidate", candidate=candidate, evidence=candidate.sightings[::-1][:_MOST_QUOTED],
        path=path, diff=diff, problem=problem, threshold=THRESHOLD,
    )  # fmt: skip


def change(visit: PageRequest) -> Response:
    """Accept a candidate, perhaps in other words; reject it; or take a promotion back."""
    action, workspace = visit.choice("action", _ACTIONS), visit.workspace
    if action == "accept":
        promote.accept(
            workspace, visit.name, USER, wording=visit["wording"] or None,
            share=bool(visit["share"]), hard=bool(visit["hard"]),
        )  # fmt: skip
    elif action == "reject":
        promote.reject(workspace, visit.name, USER)
    else:
        promote.undo(workspace, visit.name, USER)
    visit.site.surveys.discard()
    return visit.go("promotions", view="decided" if action == "undo" else "", done=action)


def _quote(visit: PageRequest, sources: list[str]) -> str:
    """A decision keeps no words of its own, so it is known by those of its evidence."""
    queries = (
        "SELECT content FROM memories WHERE id = ? AND content != ''",
        "SELECT text FROM events WHERE id = ? AND state = 'live'",
    )
    rows = (
        row
        for query in queries
        for source in sources
        for db in visit.workspace.databases()
        for row in db.execute(query, (source,)).fetchall()
    )
    return str(next(rows, [""])[0])


def _shown_path(visit: PageRequest, path: str) -> str:
    return os.path.relpath(path, visit.workspace.root) if visit["share"] else path
