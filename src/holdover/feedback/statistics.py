"""Usage statistics, worked out from the trials, so that no counter is lost or counted twice."""

import sqlite3
from collections import Counter, defaultdict
from operator import itemgetter
from typing import Any

from holdover.feedback.trials import review_trials
from holdover.feedback.usage_detection import INVOKED
from holdover.feedback.utility import skill_name, smoothed
from holdover.journal.test_results import FAILED, PASSED
from holdover.packing.tokens import count_tokens
from holdover.skills.catalog import standing_of
from holdover.skills.history import invocations
from holdover.skills.model import Skill
from holdover.store.workspace import Workspace
from holdover.text.dates import iso_time

_RECENT = 10  # trials on which a flag rests, so that a revised skill can lose it
_OFTEN, _SELDOM_USED = 5, 0.2
_FEWEST_FAILURES = 3

Trial = dict[str, Any]  # a row of `trials`


def use_by_kind(workspace: Workspace, since: float = 0.0) -> dict[str, dict[str, float]]:
    """For each kind of item: how many were injected and used, their tokens, and its utility."""
    review_trials(workspace)
    rows = workspace.db.execute(
        "SELECT kind, count(*), sum(sign != ''), sum(tokens), coalesce(weight, 0),"
        " coalesce(credit, 0) FROM trials"
        " LEFT JOIN utilities ON utilities.subject = 'kind:' || kind"
        " WHERE event IS NOT NULL AND at >= ? GROUP BY kind ORDER BY sum(tokens) DESC",
        (since,),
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


def deliveries(workspace: Workspace, kind: str) -> Counter[str]:
    """For each item of a kind: the context windows that were given it, in whatever form."""
    rows = workspace.db.execute(
        "SELECT DISTINCT subject, thread, context_window FROM trials WHERE kind = ?", (kind,)
    )
    windows = {(subject.partition(":")[0], thread, window) for subject, thread, window in rows}
    return Counter(item for item, *_ in windows)


def skill_statistics(workspace: Workspace, skills: list[Skill]) -> dict[str, dict[str, Any]]:
    """The statistics of each skill in this project, by name. Give it every installed skill."""
    review_trials(workspace)
    trials: dict[str, list[Trial]] = defaultdict(list)
    for row in workspace.db.execute("SELECT * FROM trials WHERE kind = 'skills'"):
        trials[skill_name(row["subject"])].append(dict(row))
    for (name, thread), times in invocations(workspace.db, skills).items():
        # Where no hook ran, as in a session that was only indexed, a use has no trial.
        known = sum(trial["thread"] == thread and bool(trial["sign"]) for trial in trials[name])
        use = {"thread": thread, "sign": INVOKED, "outcome": "", "tokens": 0, "open": False}
        trials[name] += [use | {"at": at} for at in times[: max(0, len(times) - known)]]
    return {
        skill.name: _figures(workspace.db, skill, sorted(trials[skill.name], key=itemgetter("at")))
        for skill in skills
    }


def unused(statistics: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """The statistics of the skills that were never used."""
    return {name: figures for name, figures in statistics.items() if not figures["times_used"]}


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


def _figures(db: sqlite3.Connection, skill: Skill, trials: list[Trial]) -> dict[str, object]:
    uses = [trial for trial in trials if trial["sign"]]
    outcomes = [trial["outcome"] for trial in uses if trial["outcome"]]
    whole = count_tokens(skill.renderings["full"])
    tokens = sum(trial["tokens"] + whole * (trial["sign"] == INVOKED) for trial in trials)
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


def _needs_revision(skill: Skill, trials: list[Trial], outcomes: list[str]) -> bool:
    closed = [bool(trial["sign"]) for trial in trials if not trial["open"]][-_RECENT:]
    # A core skill is loaded whatever the task, so going unused says nothing against it.
    is_ignored = len(closed) >= _OFTEN and sum(closed) <= _SELDOM_USED * len(closed)
    failures = outcomes.count(FAILED)
    fails = failures >= _FEWEST_FAILURES and 2 * failures >= len(outcomes)
    return fails or (is_ignored and not skill.is_core)
