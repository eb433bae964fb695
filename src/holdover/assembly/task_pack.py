"""The task pack: working state, memories, and hints at what else could be fetched."""

from __future__ import annotations

from holdover.assembly.recall import describe_hit, recall
from holdover.assembly.recollection import recollect
from holdover.assembly.restore import briefing
from holdover.continuity.state import WorkingState
from holdover.journal.threads import Thread, recent_sessions
from holdover.packing.items import BACKGROUND, MEMORY, Item, Section, clip
from holdover.packing.packer import pack
from holdover.search.hits import Hit
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_MEMORIES = Section("Memories that may bear on the task", 70, fenced=True)
_LATEST = Section("The project's latest session (background: it may not be yours)", 80, fenced=True)
_HINTS = Section(
    "Possibly related (`show` gives any [id] whole; `recall` searches)", 90, fenced=True
)
_LATEST_TOKENS = (2_000, 800, 250)
_MOST_MEMORIES, _MOST_HINTS = 10, 5
_NEAR_THE_BEST = 0.4  # the share of the best score below which a hit is noise


def task_items(workspace: Workspace, task: str, thread: Thread | None) -> list[Item]:
    """`thread` is the conversation that asks, where that is known."""
    items = briefing(WorkingState(thread)) if thread else _latest_session(workspace)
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


def _latest_session(workspace: Workspace) -> list[Item]:
    """One fenced item, so that an unknown caller cannot take another session's task for its own."""
    for thread in recent_sessions(workspace.db, 1):
        state = briefing(WorkingState(thread))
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
    label = describe_hit(hit).partition("\n")[0]
    texts = [f"- {label}: {clip(hit.text, length)}" for length in (2_000, 300)]
    return Item(hit.id, "memories", _MEMORIES, MEMORY - rank / 10, texts)


def _hint(hit: Hit, rank: int) -> Item:
    label = describe_hit(hit).partition("\n")[0]
    texts = [f"- {label}: {clip(hit.excerpt, 200)}", f"- [{short(hit.id)}] {clip(hit.excerpt, 60)}"]
    return Item(hit.id, "hints", _HINTS, BACKGROUND - rank / 10, texts)
