"""Skills in `index`, `status` and `doctor`."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing

from holdover.cartridges.routing.rules import BLOCK, Rule, Rules
from holdover.cartridges.skills.catalogue import Catalogue
from holdover.cartridges.skills.indexing import drop_missing
from holdover.cartridges.skills.places import Places
from holdover.cartridges.skills.skill import STALE
from holdover.store.findings import Finding
from holdover.store.workspace import Workspace

_MOST_FINDINGS = 10


def at_index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Compile every skill and rule file that changed, with no limit on time."""
    places = Places(workspace)
    Rules(workspace.home, places.rule_files())
    with closing(Catalogue(workspace.home, places.folders(None))) as catalogue:
        places.remember("globs", catalogue.globs())
        if catalogue.files:
            drop_missing(catalogue.db)
        return {"skills": len(catalogue.by_id)}


def at_status(workspace: Workspace) -> dict[str, object]:
    """How many skills are installed."""
    with closing(Catalogue(workspace.home, Places(workspace).folders(None))) as catalogue:
        return {"skills": len(catalogue.by_id)}


def at_doctor(workspace: Workspace) -> list[Finding]:
    """Unusable files, stale renderings, and blocks that cannot work."""
    places = Places(workspace)
    rules = Rules(workspace.home, places.rule_files())
    with closing(Catalogue(workspace.home, places.folders(None))) as catalogue:
        findings = [
            Finding("Skills", f"{fault.file}:{fault.line}: {fault.cause}", fault.cure)
            for fault in rules.faults + catalogue.faults(catalogue.files)
            if fault.is_error or STALE in fault.cause
        ]
        findings += [_idle(rule) for rule in rules.in_force if _is_idle(rule, catalogue)]
        summary = f"{len(catalogue.by_id)} installed, {len(rules.in_force)} rules"
    return findings[:_MOST_FINDINGS] or [Finding("Skills", summary)]


def _is_idle(rule: Rule, catalogue: Catalogue) -> bool:
    if rule.enforcement != BLOCK:
        return False
    skill = catalogue.find(rule.skill, for_user=rule.is_users)
    return skill is None or skill.is_manual


def _idle(rule: Rule) -> Finding:
    detail = f"{rule.file} blocks nothing for {rule.skill}, which the agent cannot load"
    return Finding("Skills", detail, "install the skill for the agent, or correct its name")
