"""The assembler: the project pack, the skill pack and the task pack, within one budget."""

from __future__ import annotations

from holdover.assembly.packs import Context, Pack, fit_packs
from holdover.assembly.skill_library import SkillLibrary
from holdover.assembly.task_pack import task_items
from holdover.cartridges.constitution.loading import broken_files
from holdover.cartridges.constitution.rendering import (
    PLACE,
    constitution_items,
    hard_law_tokens,
)
from holdover.cartridges.constitution.sources import by_id
from holdover.journal.log import log
from holdover.journal.threads import Thread
from holdover.packing.items import INSTRUCTION, Item, Section, clip
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace

DEFAULT_BUDGET = 30_000
_PROJECT_TOKENS, _TASK_TOKENS = 3_000, 8_000
_FETCH = "Ask with a larger budget, or use load_constitution, load_skill, show or recall."
_FAULTS = Section("Faulty constitutions", PLACE + 1)


def assemble(
    workspace: Workspace,
    task: str,
    *,
    budget: int = DEFAULT_BUDGET,
    project_id: str | None = None,
    thread: Thread | None = None,
) -> Context:
    """What a task needs. `project_id` picks a constitution; `thread` is the asking conversation."""
    if budget < 0:
        raise HoldoverError(f"The budget is {budget}; give 0 or more tokens")
    project = _project_pack(workspace, project_id, budget)
    core_share = min(budget // 4, budget - project.share)
    with SkillLibrary(workspace) as library:
        core, matched = library.core_items(), library.task_items(task)
    packs = [
        project,
        Pack("skill", core, most=budget, share=core_share),
        Pack("skill", matched, most=budget),
        Pack("task", task_items(workspace, task, thread), most=_TASK_TOKENS),
    ]
    context = fit_packs(packs, budget, _FETCH)
    if cuts := [f"{item.fate} {item.id}" for item in context.items if item.fate != "whole"]:
        log(workspace.home, "note", f"To fit {budget} tokens, the assembler {', '.join(cuts)}")
    return context


def _project_pack(workspace: Workspace, project_id: str | None, budget: int) -> Pack:
    """Hard laws get the room that they need, whatever the pack's usual size."""
    sources = by_id(workspace, project_id)
    items = constitution_items(sources, "full")
    for number, fault in enumerate(broken_files(sources)):
        items.append(Item(f"fault:{number}", "faults", _FAULTS, INSTRUCTION, [clip(fault, 500)]))
    needed = hard_law_tokens(items)
    most = max(_PROJECT_TOKENS, needed)
    return Pack("project", items, most=most, share=min(max(budget // 3, needed), most, budget))
