"""Candidates and promotions in words, for the command and the MCP tool."""

from typing import Any

from holdover.packing.items import clip
from holdover.promotion.candidates import THRESHOLD
from holdover.promotion.file_changes import is_written
from holdover.promotion.promote import MOST_A_RUN, CandidateReport, Standing
from holdover.store.ids import short
from holdover.text.dates import local_day
from holdover.text.plurals import counted

_MOST_QUOTED = 5
_MOST_WEAK, _MOST_LISTED = 5, 40  # below the threshold: those shown in full, and in a line
_STATUSES = {
    "deferred": f"ready, but a run promotes only {MOST_A_RUN}",
    "below_threshold": f"below the threshold of {THRESHOLD:g}",
    "conflict": "held back by a conflict",
}


def render_candidates(candidates: list[CandidateReport], since_days: int) -> str:
    """The strongest candidates in full, the weakest in a line each, and what can be done."""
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
    weak = [c for c in candidates if c["status"] == "below_threshold"][_MOST_WEAK:]
    in_full = [render_candidate(candidate) for candidate in candidates if candidate not in weak]
    return "\n\n".join(filter(None, [*in_full, _list(weak), last]))


def render_candidate(candidate: CandidateReport) -> str:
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


def render_decision(standing: Standing) -> str:
    """One line on a promotion."""
    decision, against = standing
    about = f"{decision.kind} promoted by the {decision.by} on {local_day(decision.at)}"
    line = f"[{short(decision.id)}] {about}, in {decision.path}"
    if not is_written(decision):
        return f"{line} (missing; `promote accept` writes it again)"
    return f"{line} (since contradicted by [{short(against)}])" if against else line


def _list(weak: list[CandidateReport]) -> str:
    lines = [
        f"[{short(c['id'])}] {c['kind']}, score {c['score']:g}: {clip(c['text'], 120)}"
        for c in weak[:_MOST_LISTED]
    ]
    rest = f"{len(weak):,} more are below the threshold; `holdover promote --json` has all in full."
    return "\n".join([rest, *lines]) if weak else ""


def _reasons(candidate: CandidateReport) -> list[str]:
    count, against = candidate["occurrences"], candidate["contradicted_by"]
    reasons = [
        counted(count, "session"),
        "the user's word +2" * candidate["endorsed"],
        "fixed or prevented a failure +2" * candidate["fixed_failure"],
        against and f"contradicted by [{short(against)}] -4",
    ]
    return list(filter(None, reasons))


def _quote(said: dict[str, Any]) -> str:
    day = local_day(said["at"])
    return f"  - [{short(said['id'])}] {day} {said['by']}: {clip(said['text'], 200)}"
