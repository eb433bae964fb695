"""Skills in `index`, `status` and `doctor`."""

from collections.abc import Callable
from contextlib import closing

from holdover.skills.catalog import Catalog
from holdover.skills.discovery import Places
from holdover.skills.model import BLOCK, STALE, Rule
from holdover.skills.reindex import drop_missing
from holdover.skills.rules import Rules
from holdover.store.errors import Finding
from holdover.store.workspace import Workspace

_MOST_FINDINGS = 10


def index(workspace: Workspace, progress: Callable[[str], None]) -> dict[str, int]:
    """Compile every skill and rule file that changed, with no limit on time."""
    places = Places(workspace)
    Rules(workspace.home, places.rule_files())
    with closing(Catalog(workspace.home, places.folders(None))) as catalog:
        places.remember("globs", catalog.globs())
        if catalog.files:
            drop_missing(catalog.db)
        return {"skills": len(catalog.by_id)}


def status(workspace: Workspace) -> dict[str, object]:
    """How many skills are installed."""
    with closing(Catalog(workspace.home, Places(workspace).folders(None))) as catalog:
        return {"skills": len(catalog.by_id)}


def doctor(workspace: Workspace) -> list[Finding]:
    """Unusable files, stale renderings, and blocks that cannot work."""
    places = Places(workspace)
    rules = Rules(workspace.home, places.rule_files())
    with closing(Catalog(workspace.home, places.folders(None))) as catalog:
        findings = [
            Finding("Skills", f"{fault.file}:{fault.line}: {fault.cause}", fault.cure)
            for fault in rules.faults + catalog.faults(catalog.files)
            if fault.is_error or STALE in fault.cause
        ]
        findings += [_idle(rule) for rule in rules.in_force if _is_idle(rule, catalog)]
        summary = f"{len(catalog.by_id)} installed, {len(rules.in_force)} rules"
    return findings[:_MOST_FINDINGS] or [Finding("Skills", summary)]


def _is_idle(rule: Rule, catalog: Catalog) -> bool:
    if rule.enforcement != BLOCK:
        return False
    skill = catalog.find(rule.skill, for_user=rule.is_users)
    return skill is None or skill.is_manual


def _idle(rule: Rule) -> Finding:
    detail = f"{rule.file} blocks nothing for {rule.skill}, which the agent cannot load"
    return Finding("Skills", detail, "install the skill for the agent, or correct its name")
