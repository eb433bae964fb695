"""Candidates for promotion, and what was decided about them."""

import os
from functools import partial

from starlette.responses import Response

from holdover.constitution.propose import propose_check
from holdover.memory.model import USER
from holdover.promotion import promote
from holdover.promotion.candidates import THRESHOLD, Candidate
from holdover.promotion.file_changes import Target, addition
from holdover.promotion.lookup import evidence_text
from holdover.promotion.markdown_block import FILES
from holdover.promotion.table import PROMOTED
from holdover.store.errors import HoldoverError
from holdover.web.request import NotFoundError, PageRequest

_VIEWS = {"candidates": "Candidates", "decided": "Decided"}
_ACTIONS = dict.fromkeys(("accept", "reject", "undo"))
_PLACES = {"": "Just for me", "1": "In the repository", **{name: f"In {name}" for name in FILES}}
_MOST_QUOTED = 20


def listing(request: PageRequest) -> Response:
    """The candidates, best first, or the decisions, newest first."""
    view, pager, workspace = request.choice("view", _VIEWS), request.pager(20), request.workspace
    show = partial(request.show, view=view, views=_VIEWS, pager=pager, threshold=THRESHOLD)
    if view == "decided":
        rows = [
            (one, one.wording or evidence_text(workspace, one.sources), _place(Target.of(one)))
            for one in pager.cut(promote.decisions(workspace)[::-1])
        ]
        return show("decisions", rows=rows, places=_PLACES)
    found = request.site.candidates.get(workspace)
    return show("candidates", rows=None if found is None else pager.cut(found))


def detail(request: PageRequest, problem: str = "") -> Response:
    """A candidate's evidence, and the diff that accepting it as the form stands would make."""
    workspace, candidate = request.workspace, _find(request)
    earlier = promote.decisions(workspace, candidate.id)
    form = {key: request[key] for key in ("wording", "share", "hard")}
    for decision in earlier if not form["wording"] else ():
        form["share"] = form["share"] or _place(Target.of(decision))
        form["hard"] = "on" * decision.hard
    form["wording"] = form["wording"] or candidate.text
    path, diff, obstacle = "", [], ""
    try:
        target = _target(form["share"], form["hard"])
        change = addition(workspace, promote.reworded(candidate, form["wording"]), target)
        path = os.path.relpath(change.path, workspace.root) if target.is_shared else change.path
        diff = change.diff().splitlines()[2:]
    except HoldoverError as error:  # it can still be rejected
        obstacle = str(error)
    return request.show(
        "candidate", 400 if problem else 200, candidate=candidate, form=form, places=_PLACES,
        evidence=candidate.evidence[::-1][:_MOST_QUOTED], path=path, diff=diff,
        problem=problem or obstacle, threshold=THRESHOLD,
        blocks_nothing=form["hard"] and not propose_check(form["wording"]),
        is_promoted=any(decision.state == PROMOTED for decision in earlier),
    )  # fmt: skip


def change(request: PageRequest) -> Response:
    """Accept a candidate, perhaps in other words; reject it; or take a promotion back."""
    action, workspace = request.choice("action", _ACTIONS), request.workspace
    if action == "undo":
        promote.undo(workspace, request.name, USER)
        return request.go("promotions", view="decided", done=action)
    decide = promote.accept if action == "accept" else promote.reject
    try:
        # Choices that do not go together are no reason to refuse a rejection.
        is_moot = action == "reject" and request["share"] in FILES
        target = _target(request["share"], "" if is_moot else request["hard"])
        decide(workspace, request.name, USER, wording=request["wording"] or None, target=target)
    except HoldoverError as error:
        return detail(request, str(error))
    return request.go("promotions", view=request["view"], done=action)


def _find(request: PageRequest) -> Candidate:
    for candidate in request.site.candidates.get(request.workspace) or ():
        if candidate.id == request.name:
            return candidate
    try:
        return promote.find_candidate(request.workspace, request.name, Target(share=True))
    except HoldoverError as error:
        raise NotFoundError(str(error)) from error


def _target(place: str, hard: str) -> Target:
    file = place if place in FILES else ""
    return Target(bool(place) and not file, bool(hard), file)


def _place(target: Target) -> str:
    return target.file or "1" * target.share
