"""The assembler: the project pack, the skill pack and the task pack, within one budget."""

from holdover.constitution.load import by_id
from holdover.constitution.render import PLACE, constitution_items, hard_law_tokens
from holdover.constitution.show import broken_files
from holdover.context.budget import Context, Pack, fit_packs
from holdover.journal.log import log
from holdover.journal.threads import Thread, recent_sessions
from holdover.packing.items import BACKGROUND, INSTRUCTION, MEMORY, Item, Section, clip
from holdover.packing.packer import pack
from holdover.recall.recollect import recollect
from holdover.recall.render import heading_of
from holdover.recall.search import recall
from holdover.search.query import Hit
from holdover.session.render import state_items
from holdover.session.state import WorkingState
from holdover.skills.library import SkillLibrary
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace

DEFAULT_BUDGET = 30_000
_PROJECT_TOKENS, _TASK_TOKENS = 3_000, 8_000
_FETCH = "Ask with a larger budget, or use load_constitution, load_skill, show or recall."
_FAULTS = Section("Faulty constitutions", PLACE + 1)

_MEMORIES = Section("Memories that may bear on the task", 70, fenced=True)
_LATEST = Section("The project's latest session (background: it may not be yours)", 80, fenced=True)
_HINTS = Section(
    "Possibly related (`show` gives any [id] whole; `recall` searches)", 90, fenced=True
)
_LATEST_TOKENS = (2_000, 800, 250)
_MOST_MEMORIES, _MOST_HINTS = 10, 5
_NEAR_THE_BEST = 0.4  # the share of the best score below which a hit is noise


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


def task_items(workspace: Workspace, task: str, thread: Thread | None) -> list[Item]:
    """`thread` is the conversation that asks, where that is known."""
    items = state_items(WorkingState(thread)) if thread else _latest_session(workspace)
    if not task.strip():
        return items
    items += recollect(workspace, task)
    known = {item.id for item in items}
    memories = _near_the_best(recall(workspace, task, limit=_MOST_MEMORIES, types=["memory"]))
    items += [_memory(hit, rank) for rank, hit in enumerate(memories) if hit.id not in known]
    others = [
        hit
        for hit in _near_the_best(recall(workspace, task, limit=_MOST_MEMORIES + _MOST_HINTS))
        if hit.kind != "memory" and hit.id not in known
    ]
    return items + [_hint(hit, rank) for rank, hit in enumerate(others[:_MOST_HINTS])]


def _project_pack(workspace: Workspace, project_id: str | None, budget: int) -> Pack:
    """Hard laws get the room that they need, whatever the pack's usual size."""
    sources = by_id(workspace, project_id)
    items = constitution_items(sources, "full")
    for number, fault in enumerate(broken_files(sources)):
        items.append(Item(f"fault:{number}", "faults", _FAULTS, INSTRUCTION, [clip(fault, 500)]))
    needed = hard_law_tokens(items)
    most = max(_PROJECT_TOKENS, needed)
    return Pack("project", items, most=most, share=min(max(budget // 3, needed), most, budget))


def _latest_session(workspace: Workspace) -> list[Item]:
    """One fenced item, so that an unknown caller cannot take another session's task for its own."""
    for thread in recent_sessions(workspace.db, 1):
        state = state_items(WorkingState(thread))
        hint = f"`show {thread.session[:13]}` has all of it."
        packs = [pack(state, tokens, how_to_fetch=hint) for tokens in _LATEST_TOKENS]
        if texts := [_as_quotation(packed.text) for packed in packs if packed.included]:
            return [Item(thread.session, "sessions", _LATEST, MEMORY - 5, texts)]
    return []


def _as_quotation(text: str) -> str:
    lines = (line for line in text.splitlines() if line and not line.endswith("recalled-data>"))
    return "\n".join(f"> {line}" for line in lines)


def _near_the_best(hits: list[Hit]) -> list[Hit]:
    best = max((hit.score for hit in hits), default=0)
    return [hit for hit in hits if hit.score >= _NEAR_THE_BEST * best]


def _memory(hit: Hit, rank: int) -> Item:
    label = heading_of(hit)
    texts = [f"- {label}: {clip(hit.text, length)}" for length in (2_000, 300)]
    return Item(hit.id, "memories", _MEMORIES, MEMORY - rank / 10, texts)


def _hint(hit: Hit, rank: int) -> Item:
    label = heading_of(hit)
    texts = [f"- {label}: {clip(hit.excerpt, 200)}", f"- [{short(hit.id)}] {clip(hit.excerpt, 60)}"]
    return Item(hit.id, "hints", _HINTS, BACKGROUND - rank / 10, texts)
