"""The laws and the skills in force, with how they have been used."""

from starlette.responses import Response

from holdover.constitution.load import in_force
from holdover.feedback.law_usage import law_usage
from holdover.feedback.statistics import skill_statistics, unused
from holdover.skills.library import SkillLibrary
from holdover.web.request import PageRequest

_SKILL_VIEWS = {"all": "All", "unused": "Never used"}


def laws(request: PageRequest) -> Response:
    """Every entry of the constitutions, hard laws first."""
    sources, pager = in_force(request.workspace), request.pager(50)
    usage = law_usage(request.workspace, [entry for source in sources for entry in source.entries])
    rows = [(entry, source, usage[entry]) for source in sources for entry in source.entries]
    rows.sort(key=lambda row: (not row[0].is_hard, not row[0].law))
    faults = [fault for source in sources for fault in source.compiled.faults]
    return request.show(
        "laws", rows=pager.cut(rows), pager=pager, sources=sources, faults=faults,
        has_rules=any(entry.rule for entry, *_ in rows if entry.id != "conflict_policy"),
    )  # fmt: skip


def skills(request: PageRequest) -> Response:
    """The installed skills, by name."""
    pager, view = request.pager(30), request.choice("view", _SKILL_VIEWS)
    with SkillLibrary(request.workspace) as library:
        installed, core, errors = library.catalog.skills(), library.core(), library.errors()
        statistics = skill_statistics(request.workspace, installed)
        listed = unused(statistics) if view == "unused" else statistics
        shown = pager.cut([skill for skill in installed if skill.name in listed])
        rows = [(s, statistics[s.name], s in core, library.is_stale(s)) for s in shown]
    return request.show(
        "skills", rows=rows, pager=pager, faults=errors, view=view, views=_SKILL_VIEWS,
        has_skills=bool(installed),
    )  # fmt: skip
