"""Usage statistics, worked out from the trials, so that no counter is lost or counted twice."""

import sqlite3
from collections import defaultdict
from typing import Any

from holdover.feedback.trials import review_trials
from holdover.feedback.utility import skill_name, smoothed
from holdover.journal.test_results import FAILED, PASSED
from holdover.packing.tokens import count_tokens
from holdover.skills.catalog import standing_of
from holdover.skills.model import Skill
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time

_RECENT = 10  # trials on which a flag rests, so that a revised skill can lose it
_OFTEN, _SELDOM_USED = 5, 0.2
_FEWEST_FAILURES = 3


def use_by_kind(workspace: Workspace) -> dict[str, dict[str, float]]:
    """For each kind of item: how many were injected and used, their tokens, and its utility."""
    review_trials(workspace)
    rows = workspace.db.execute(
        "SELECT kind, count(*), sum(sign != ''), sum(tokens), coalesce(weight, 0),"
        " coalesce(credit, 0) FROM trials"
        " LEFT JOIN utilities ON utilities.subject = 'kind:' || kind"
        " WHERE event IS NOT NULL GROUP BY kind ORDER BY sum(tokens) DESC"
    )
    return {
        kind: {
            "injected": injected,
            "used": used,
            "tokens": tokens,
            "utility": round((smoothed(weight, credit) + 1) / 2, 2),
        }
        for kind, injected, used, tokens, weight, credit in rows
    }


def skill_statistics(workspace: Workspace, skills: list[Skill]) -> dict[str, dict[str, Any]]:
    """The statistics of each skill in this project, by name."""
    review_trials(workspace)
    trials: dict[str, list[sqlite3.Row]] = defaultdict(list)
    for trial in workspace.db.execute("SELECT * FROM trials WHERE kind = 'skills' ORDER BY at"):
        trials[skill_name(trial["subject"])].append(trial)
    return {skill.name: _figures(workspace.db, skill, trials[skill.name]) for skill in skills}


def skill_table(statistics: dict[str, dict[str, Any]]) -> str:
    """The statistics of skills, for reading."""
    rows = [("Skill", "Loaded", "Used", "Success", "Last used", "Tokens", "Utility", "Mode", "")]
    for name, figures in statistics.items():
        loaded, used, success, last, tokens, utility, mode, is_flagged = figures.values()
        rate = "-" if success is None else f"{success:.0%}"
        cells = (str(loaded), str(used), rate, (last or "-")[:10], str(tokens), f"{utility:.2f}")
        rows.append((name, *cells, mode, "flagged for revision" * is_flagged))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(lines) if statistics else "No skills are installed."


def _figures(db: sqlite3.Connection, skill: Skill, trials: list[sqlite3.Row]) -> dict[str, object]:
    uses = [trial for trial in trials if trial["sign"]]
    outcomes = [trial["outcome"] for trial in uses if trial["outcome"]]
    whole = count_tokens(skill.renderings["full"])
    tokens = sum(trial["tokens"] + whole * (trial["sign"] == "invoked") for trial in trials)
    standing = standing_of(db, skill.name)
    return {
        "times_loaded": len(trials),
        "times_used": len(uses),
        "success_rate": round(outcomes.count(PASSED) / len(outcomes), 2) if outcomes else None,
        "last_used": iso_time(uses[-1]["at"]) if uses else None,
        "avg_tokens": round(tokens / max(1, len(trials))),
        "utility_score": round(standing.utility, 2),
        "current_load_mode": standing.load_mode,
        "flagged_for_revision": _needs_revision(skill, trials, outcomes[-_RECENT:]),
    }


def _needs_revision(skill: Skill, trials: list[sqlite3.Row], outcomes: list[str]) -> bool:
    closed = [bool(trial["sign"]) for trial in trials if not trial["open"]][-_RECENT:]
    # A core skill is loaded whatever the task, so going unused says nothing against it.
    is_ignored = len(closed) >= _OFTEN and sum(closed) <= _SELDOM_USED * len(closed)
    failures = outcomes.count(FAILED)
    fails = failures >= _FEWEST_FAILURES and 2 * failures >= len(outcomes)
    return fails or (is_ignored and not skill.is_core)
