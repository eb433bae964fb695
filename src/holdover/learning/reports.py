"""Candidates and promotions in words, for the command and the MCP tool."""

from __future__ import annotations

import time
from typing import Any

from holdover.learning.candidates import THRESHOLD
from holdover.learning.changes import is_written
from holdover.learning.promotion import MOST_A_RUN
from holdover.packing.items import clip
from holdover.store.ids import short

_MOST_QUOTED = 5
_STATUSES = {
    "deferred": f"ready, but a run promotes only {MOST_A_RUN}",
    "below_threshold": f"below the threshold of {THRESHOLD:g}",
    "conflict": "held back by a conflict",
}


def render_candidates(candidates: list[dict[str, Any]], since_days: int) -> str:
    """Each candidate in full, and then what can be done."""
    if not candidates:
        return f"There are no candidates from the last {since_days} days."
    statuses = [candidate["status"] for candidate in candidates]
    if promoted := statuses.count("promoted"):
        ending = f"Promoted {promoted}. `holdover promote undo ID` takes one back."
    elif ready := statuses.count("ready"):
        ending = f"Nothing was changed. `holdover promote --apply` promotes {ready}."
    else:
        ending = "Nothing was changed: none is ready."
    choice = "The user can run `holdover promote accept ID` or `reject ID`, whatever the score."
    last = f"{ending} {choice}" if promoted < len(candidates) else ending
    return "\n\n".join([*map(render_candidate, candidates), last])


def render_candidate(candidate: dict[str, Any]) -> str:
    """A candidate with its score, its evidence and its diff."""
    status = _STATUSES.get(candidate["status"], candidate["status"])
    lines = [
        f"[{short(candidate['id'])}] {candidate['kind']}, {status}: {candidate['text']}",
        f"  Score {candidate['score']:g}: {', '.join(_reasons(candidate))}",
        *([f"  Conflict: {candidate['conflict']}"] if candidate["conflict"] else []),
        *map(_quote, candidate["evidence"][-_MOST_QUOTED:]),
        *(f"    {line}" for line in candidate.get("diff", "").splitlines()),
    ]
    return "\n".join(lines)


def render_decision(decision: dict[str, Any]) -> str:
    """One line on a promotion."""
    about = f"{decision['kind']} promoted by the {decision['by']} on {_day(decision['at'])}"
    line = f"[{short(decision['id'])}] {about}, in {decision['path']}"
    return line if is_written(decision) else f"{line} (missing; `promote accept` writes it again)"


def _reasons(candidate: dict[str, Any]) -> list[str]:
    count, against = candidate["occurrences"], candidate["contradicted_by"]
    reasons = [
        f"{count} session{'s' * (count > 1)}",
        candidate["endorsed"] and "the user's word +2",
        candidate["fixed_failure"] and "fixed a failure +2",
        against and f"contradicted by [{short(against)}] -4",
    ]
    return list(filter(None, reasons))


def _quote(said: dict[str, Any]) -> str:
    return f"  - [{short(said['id'])}] {_day(said['at'])} {said['by']}: {clip(said['text'], 200)}"


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(seconds))
