"""Candidates for promotion, and what was decided about them."""

import os
from functools import partial

from starlette.responses import Response

from holdover.memory.model import USER
from holdover.promotion import promote, table
from holdover.promotion.candidates import THRESHOLD
from holdover.promotion.file_changes import Target, addition
from holdover.promotion.lookup import evidence_text
from holdover.store.errors import HoldoverError
from holdover.web.request import NotFoundError, PageRequest

_VIEWS = {"candidates": "Candidates", "decided": "Decided"}
_ACTIONS = dict.fromkeys(("accept", "reject", "undo"))
_MOST_QUOTED = 20


def listing(request: PageRequest) -> Response:
    """The candidates, best first, or the decisions, newest first."""
    view, pager = request.choice("view", _VIEWS), request.pager(20)
    show = partial(request.show, view=view, views=_VIEWS, pager=pager, threshold=THRESHOLD)
    if view == "decided":
        decided = pager.cut(table.load_decisions(request.workspace)[::-1])
        rows = [(one, evidence_text(request.workspace, one.sources)) for one in decided]
        return show("decisions", rows=rows)
    found = request.site.candidates.get(request.workspace)
    return show("candidates", rows=None if found is None else pager.cut(found))


def detail(request: PageRequest) -> Response:
    """A candidate's evidence, and the diff that accepting it would make."""
    found = request.site.candidates.get(request.workspace)
    if found is None:
        return request.show("candidates", rows=None, view="candidates", views=_VIEWS)
    candidate = next((one for one in found if one.id == request.name), None)
    if not candidate:
        raise NotFoundError("There is no such candidate; it may have been decided already")
    try:
        change = addition(request.workspace, candidate, Target(bool(request["share"])))
        path, diff, problem = _shown_path(request, change.path), change.diff().splitlines()[2:], ""
    except HoldoverError as error:  # it can still be rejected
        path, diff, problem = "", [], str(error)
    return request.show(
        "candidate", candidate=candidate, evidence=candidate.evidence[::-1][:_MOST_QUOTED],
        path=path, diff=diff, problem=problem, threshold=THRESHOLD,
    )  # fmt: skip


def change(request: PageRequest) -> Response:
    """Accept a candidate, perhaps in other words; reject it; or take a promotion back."""
    action, workspace = request.choice("action", _ACTIONS), request.workspace
    if action == "accept":
        promote.accept(
            workspace, request.name, USER, wording=request["wording"] or None,
            target=Target(bool(request["share"]), bool(request["hard"])),
        )  # fmt: skip
    elif action == "reject":
        promote.reject(workspace, request.name, USER)
    else:
        promote.undo(workspace, request.name, USER)
    request.site.candidates.discard()
    return request.go("promotions", view="decided" if action == "undo" else "", done=action)


def _shown_path(request: PageRequest, path: str) -> str:
    return os.path.relpath(path, request.workspace.root) if request["share"] else path
