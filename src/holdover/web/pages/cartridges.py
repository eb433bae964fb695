"""The laws and the skills in force, with how they have been used."""

from __future__ import annotations

from collections import Counter

from starlette.responses import Response

from holdover.constitution.load import in_force
from holdover.feedback.statistics import skill_statistics
from holdover.feedback.trials import review_trials
from holdover.skills.library import SkillLibrary
from holdover.web.request import PageRequest

_TRIALS = (
    "SELECT subject, count(*), sum(sign != ''), sum(tokens) FROM trials"
    " WHERE subject GLOB 'law:*' OR subject GLOB 'guide:*' GROUP BY subject"
)


def laws(visit: PageRequest) -> Response:
    """Every entry of the constitutions, hard laws first."""
    sources, pager = in_force(visit.workspace), visit.pager(50)
    review_trials(visit.workspace)
    use: dict[str, Counter[str]] = {}
    for key, injected, used, tokens in visit.workspace.db.execute(_TRIALS):
        use.setdefault(_lasting(key), Counter()).update(injected=injected, used=used, tokens=tokens)
    rows = [
        (entry, source, use.get(_lasting(entry.key), Counter()))
        for source in sources
        for entry in source.entries
    ]
    rows.sort(key=lambda row: (not row[0].is_hard, not row[0].law))
    faults = [fault for source in sources for fault in source.compiled.faults]
    return visit.show(
        "laws", rows=pager.cut(rows), pager=pager, sources=sources, faults=faults,
        has_rules=any(entry.rule for entry, *_ in rows if entry.id != "conflict_policy"),
    )  # fmt: skip


def skills(visit: PageRequest) -> Response:
    """The installed skills, by name."""
    pager = visit.pager(30)
    with SkillLibrary(visit.workspace) as library:
        shown, core = pager.cut(library.catalog.skills()), library.core()
        faults = library.rules.faults + library.catalog.faults(library.catalog.files)
        statistics = skill_statistics(visit.workspace, shown)
        rows = [(s, statistics[s.name], s in core, library.is_stale(s)) for s in shown]
    errors = [fault for fault in faults if fault.is_error]
    return visit.show("skills", rows=rows, pager=pager, faults=errors)


def _lasting(key: str) -> str:
    """An entry's key without its wording, so that its figures survive an edit."""
    return key.rpartition("@")[0]
