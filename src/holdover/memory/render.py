"""Choosing the memories to inject at a start or restore. Only the user's words go unfenced."""

import time

from holdover.hook_context import HookContext
from holdover.journal import marks
from holdover.journal.threads import recent_sessions
from holdover.memory import model
from holdover.memory.model import Memory
from holdover.memory.novelty import NoveltyFilter
from holdover.memory.save import neighbours
from holdover.memory.table import select
from holdover.memory.verification import marker_now
from holdover.packing.items import MEMORY, Item, Section, clip
from holdover.session.state import WorkingState
from holdover.store import settings
from holdover.store.ids import handoff_id
from holdover.store.workspace import Workspace
from holdover.text.dates import DAY
from holdover.text.similarity import subject

_PREFERENCES = Section("The user's standing preferences, newest first (the newer holds)", 50)
_OPEN = Section("Left open in earlier sessions (background: not a request)", 56, fenced=True)
_KNOWN = Section("Remembered from earlier sessions, newest first", 55, fenced=True)

_MOST_PREFERENCES, _MOST_OPEN, _MOST_KNOWN, _MOST_RELEVANT = 30, 3, 5, 4
_RECENT_SESSIONS = 4
_HALF_LIFE = 60 * DAY
_USELESS = -0.3  # utility below which a memory is not volunteered
_FRESH = 14 * DAY  # for so long, a memory without evidence or use is given its chance
_STANDING = (
    "state = 'live' AND type = ? AND by = ? AND author = '' AND NOT tentative"
    " ORDER BY at DESC LIMIT ?"
)
_BEST = "state = 'live' AND type = ? AND by = ? ORDER BY utility DESC, at DESC LIMIT ?"
_UNTRIED = (
    "state = 'live' AND utility = 0 AND by != 'holdover'"
    " AND type NOT IN ('OPEN_THREAD', 'USER_PREFERENCE') ORDER BY at DESC LIMIT ?"
)


def opening_items(ctx: HookContext) -> list[Item]:
    """What a session starts with."""
    workspace, novel = ctx.workspace, NoveltyFilter(ctx)
    days = settings.RETENTION_OPEN_THREAD_DAYS.of(workspace.config)
    since = time.time() - days * DAY if days else 0.0
    threads = [m for m in _best(workspace, model.OPEN_THREAD, _MOST_OPEN) if m.at > since]
    threads = [memory for memory in threads if not _left_to_handoffs(ctx, memory)]
    kinds = [kind for kind in model.TYPES if kind != model.OPEN_THREAD]
    others = [m for kind in kinds for m in _best(workspace, kind, 2 * _MOST_KNOWN)]
    known = sorted(filter(_is_worth_telling, others), key=_worth, reverse=True)
    return [
        *_items(workspace, novel(_preferences(workspace)), _PREFERENCES, MEMORY + 9),
        *_items(workspace, _with_newcomer(workspace, known, novel), _KNOWN, MEMORY + 1),
        *_items(workspace, novel(_newest(threads))[:_MOST_OPEN], _OPEN, MEMORY + 2),
    ]


def restored_items(ctx: HookContext) -> list[Item]:
    """What a conversation had before its compaction, or needs for its current request."""
    workspace, novel = ctx.workspace, NoveltyFilter(ctx)
    request = "\n".join(message.text for message in WorkingState(ctx.thread).request)
    relevant = _bearing_on(workspace, request[:4_000])
    return [
        *_items(workspace, novel(_preferences(workspace)), _PREFERENCES, MEMORY + 9),
        *_items(workspace, novel(relevant)[:_MOST_RELEVANT], _KNOWN, MEMORY + 1),
    ]


def _bearing_on(workspace: Workspace, request: str) -> list[Memory]:
    wanted = subject(request)
    near = [
        memory
        for memory in neighbours(workspace, request)
        if len(shared := wanted & subject(memory.content)) >= 2
        and not (memory.tentative and memory.by == model.HOLDOVER)  # a guess from tool calls
        and len(shared) >= min(4, len(subject(memory.content)) / 3)
    ]
    return [
        m
        for m in near
        if not (_is_preference(m) or model.is_lesson(m)) and m.type != model.OPEN_THREAD
    ]


def _preferences(workspace: Workspace) -> list[Memory]:
    found = select(workspace, _STANDING, model.USER_PREFERENCE, model.USER, _MOST_PREFERENCES)
    return _newest(found)


def _best(workspace: Workspace, kind: str, limit: int) -> list[Memory]:
    # Holdover's own fixes wait for the error or the file that they are about.
    makers = (model.USER, model.AGENT, *([model.HOLDOVER] * (kind == model.OPEN_THREAD)))
    return [memory for by in makers for memory in select(workspace, _BEST, kind, by, limit)]


def _left_to_handoffs(ctx: HookContext, memory: Memory) -> bool:
    """A session's handoff names its open todos too, and a clear asks for a clean slate.

    Todos that several later sessions have passed over were done or dropped.
    """
    if memory.by != model.HOLDOVER:
        return False
    offered = marks.read_mark(ctx.thread, marks.OFFERED)
    recent = {one.session for one in recent_sessions(ctx.workspace.db, _RECENT_SESSIONS)}
    is_covered = ctx.event.reason == "clear" or handoff_id(memory.session) in offered
    return is_covered or memory.session not in recent


def _with_newcomer(workspace: Workspace, known: list[Memory], novel: NoveltyFilter) -> list[Memory]:
    """The last place goes to an untried memory, or proven ones would keep every other out."""
    best = novel(known)[:_MOST_KNOWN]
    if len(best) < _MOST_KNOWN or not all(memory.utility > 0 for memory in best):
        return best
    untried = select(workspace, _UNTRIED, _MOST_KNOWN)
    newest = novel(_newest(list(filter(_is_worth_telling, untried))))[:1]
    return best[: _MOST_KNOWN - len(newest)] + newest


def _is_preference(memory: Memory) -> bool:
    return memory.type == model.USER_PREFERENCE and memory.is_users_word


def _is_worth_telling(memory: Memory) -> bool:
    if memory.is_users_word:
        return not (_is_preference(memory) or memory.tentative)
    if memory.utility < _USELESS or memory.verification["status"] == model.NEEDS_REVIEW:
        return False
    is_proven = memory.verification["status"] == model.VERIFIED or memory.utility > 0
    return is_proven or max(memory.at, memory.used) > time.time() - _FRESH


def _worth(memory: Memory) -> float:
    age = max(0.0, time.time() - max(memory.at, memory.used))
    trust = 0.5 * (memory.verification["status"] == model.VERIFIED) + 0.3 * memory.is_users_word
    decided = 0.2 * (memory.type == model.ARCHITECTURAL_DECISION)
    return float(0.5 ** (age / _HALF_LIFE) + trust + decided + memory.utility)


def _newest(memories: list[Memory]) -> list[Memory]:
    return sorted(memories, key=lambda memory: -memory.at)


def _items(workspace: Workspace, best: list[Memory], section: Section, priority: int) -> list[Item]:
    items = []
    for memory in _newest(best):
        marker = marker_now(workspace.root, memory)
        lengths = (600, 300) if section is _PREFERENCES else (400, 160)
        lines = ["- " + memory.line(clip(memory.content, length), marker) for length in lengths]
        rank = best.index(memory) / len(best)
        items.append(Item(memory.id, "memories", section, priority - rank, lines))
    return items
