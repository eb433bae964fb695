"""Saving a memory: as a new one, merged with a duplicate, or as a correction."""

import json
import sqlite3
from collections.abc import Callable

from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.corrections import corrected_by
from holdover.memory.edit import MERGED, retire
from holdover.memory.model import Memory
from holdover.memory.table import add_occurrence, database_of, find_memory, select, write
from holdover.memory.validate import MOST_TAGS
from holdover.store.database import Transaction
from holdover.store.errors import HoldoverError
from holdover.store.ids import new_id, short, stable_id
from holdover.store.workspace import Workspace
from holdover.text.similarity import RELATED, is_duplicate, overlap, says_more, subject
from holdover.text.terms import terms

Cosines = Callable[[str, list[str]], list[float] | None]


_TRUST = (model.NEEDS_REVIEW, model.UNVERIFIED, model.PARTIALLY_VERIFIED, model.VERIFIED)
_MOST_CANDIDATES = 12
_MOST_TERMS = 24
_MOST_POSTINGS = 500  # of one term, the newest first
# Memories are told from the far more numerous messages by their speaker, inside the index.
_SPEAKERS = " OR ".join(terms(f"{model.USER} {model.AGENT} {model.HOLDOVER} colleague"))
_POSTINGS = (
    "SELECT rowid FROM document_terms WHERE document_terms MATCH ? ORDER BY rowid DESC LIMIT ?"
)
_IDS = (
    "SELECT documents.id FROM json_each(?) AS best CROSS JOIN documents ON number = value"
    " WHERE documents.kind = 'memory' ORDER BY best.key LIMIT ?"
)


class Saved:
    """What became of a draft. `similar` are other memories that it may contradict."""

    def __init__(self, memory: Memory, *, merged: bool = False) -> None:
        self.memory, self.merged = memory, merged
        self.was_standing = False  # it was the user's lasting word already
        self.superseded: Memory | None = None
        self.similar: list[Memory] = []


def save(
    workspace: Workspace,
    draft: Memory,
    *,
    supersedes: str = "",
    cosines: Cosines | None = None,
    inherit_tags: bool = True,
) -> Saved:
    """Save a draft. `cosines` compares a text with others, where there is a sentence model."""
    old = _correctable(workspace, supersedes, draft) if supersedes else None
    # The team gets a correction that the user made by name, but none extracted or an agent's.
    if old and old.shared and draft.is_users_word and draft.scope == model.PROJECT_SCOPE:
        draft.shared = True
    scores: dict[str, float] = {}
    if cosines:  # a model takes too long to load for the lock to be held meanwhile
        texts = [memory.content for memory in neighbours(workspace, draft.content)]
        scores = dict(zip(texts, cosines(draft.content, texts) or (), strict=False))
    with Transaction(database_of(workspace, draft)):
        near = [m for m in neighbours(workspace, draft.content) if not old or m.id != old.id]
        near = select(workspace, "fingerprint = ? AND state = 'live'", draft.fingerprint) + near
        twin = next((m for m in near if _is_twin(m, draft, old, scores.get(m.content, 0))), None)
        if draft.is_users_word and not (old or twin):
            old = corrected_by(draft, near)
        saved = Saved(twin or draft, merged=bool(twin))
        if twin:
            saved.was_standing = twin.is_users_word and not twin.tentative
            if _merge(workspace, twin, draft) or old:
                write(workspace, twin, MERGED if old else "repeated", draft.by)
        else:
            draft.tags = draft.tags or (old.tags if old and inherit_tags else [])
            _add(workspace, draft, old)
        if old:
            old.superseded_by, saved.superseded = saved.memory.id, old
            retire(workspace, old, model.SUPERSEDED, draft.by)
    others = {m.id: m for m in near if m.id not in (saved.memory.id, old and old.id)}.values()
    saved.similar = [m for m in others if overlap(m.content, draft.content) >= RELATED][:3]
    return saved


def save_derived(workspace: Workspace, draft: Memory, thread: Thread, event: Event) -> Saved | None:
    """Save what was found in the journal, unless it was found before or has been removed since."""
    draft.id = stable_id("memory", thread.session, draft.fingerprint)
    draft.session, draft.source, draft.at = thread.session, event.id, event.at
    removed = removed_twin(workspace, draft)
    if removed and (draft.by != model.USER or _removed_at(workspace, removed) >= draft.at):
        return None
    if select(workspace, "id = ?", draft.id):  # said again in the same session
        draft.id = stable_id(draft.id, event.id)
    said = "SELECT memory FROM memory_occurrences WHERE session = ? AND event = ? AND wording = ?"
    if select(
        workspace, f"id IN ({said}) OR id = ?", draft.session, event.id, draft.content, draft.id
    ):
        return None
    return save(workspace, draft)


def removed_twin(workspace: Workspace, draft: Memory) -> Memory | None:
    """The memory in the same words that was most recently corrected, forgotten or purged."""
    twins = select(workspace, "fingerprint = ?", draft.fingerprint)
    if not twins or any(twin.state == model.LIVE for twin in twins):
        return None
    return max(twins, key=lambda twin: twin.updated)


def neighbours(workspace: Workspace, text: str) -> list[Memory]:
    """The live memories that share most with a text, the closest first in each scope."""
    wanted = sorted(subject(text), key=lambda term: (-len(term), term))[:_MOST_TERMS]
    ids = [name for db in workspace.databases() for name in _closest(db, wanted)]
    found = select(workspace, "id IN (SELECT value FROM json_each(?))", json.dumps(ids))
    return sorted(found, key=lambda memory: ids.index(memory.id))


def _removed_at(workspace: Workspace, memory: Memory) -> float:
    """A correction in an old transcript counts from when it was said, not from when it was read."""
    corrections = select(workspace, "id = ?", memory.superseded_by)
    return corrections[0].at if corrections and memory.state == model.SUPERSEDED else memory.updated


def _correctable(workspace: Workspace, prefix: str, draft: Memory) -> Memory:
    old = find_memory(workspace, prefix)
    name = f"[{short(old.id)}]"
    if old.state == model.SUPERSEDED:
        raise HoldoverError(f"{name} was corrected already; supersede [{short(old.superseded_by)}]")
    if old.state != model.LIVE:
        raise HoldoverError(f"{name} is {old.state}; save the new memory without superseding it")
    has_users_word = draft.verification["factors"]["reviewed"]
    if (old.by == model.USER or old.author or old.pinned) and not has_users_word:
        cure = "save yours beside it, or ask them to run `holdover remember --supersedes`"
        raise HoldoverError(f"{name} is a person's word, which only the user can correct; {cure}")
    return old


def _is_twin(memory: Memory, draft: Memory, old: Memory | None, cosine: float) -> bool:
    # What holds in every project is not covered by one project's memory.
    covers = memory.scope == model.USER_SCOPE or draft.scope == model.PROJECT_SCOPE
    if old and memory.id == old.id:
        return False
    if not covers or memory.author != draft.author:
        return False
    if draft.shared and not memory.shared:  # merging would publish the other's words and context
        return False
    if (memory.type == model.FAILED_APPROACH) != (draft.type == model.FAILED_APPROACH):
        return False
    if memory.files and draft.files and memory.files.keys().isdisjoint(draft.files):
        return False
    if draft.by != model.USER and memory.by == model.USER:  # the user's words stay as they are
        cosine *= not says_more(draft.content, memory.content)
    return is_duplicate(memory.content, draft.content, cosine)


def _add(workspace: Workspace, draft: Memory, old: Memory | None) -> None:
    draft.id = draft.id or new_id()
    if old:
        draft.supersedes = old.id
        draft.tentative &= old.tentative
    write(workspace, draft, "saved", draft.by)
    add_occurrence(workspace, draft, draft)


def _merge(workspace: Workspace, memory: Memory, draft: Memory) -> bool:
    """Count the draft for the memory, and return whether the memory has a version to write."""
    if draft.by != model.USER and _was_shown(workspace, memory, draft.session):
        return False  # it is only being repeated back
    add_occurrence(workspace, memory, draft)
    if (memory.by == model.USER or model.is_lesson(memory)) and draft.by != model.USER:
        return False
    if memory.shared and not draft.shared:  # nobody agreed to share other words
        return False
    if draft.is_users_word and (not draft.tentative or draft.session != memory.session):
        memory.tentative = False
    elif memory.by != model.USER:
        memory.tentative = draft.tentative
    endorsed = draft.by == model.USER and memory.by != model.USER
    if endorsed or says_more(draft.content, memory.content):
        memory.content, memory.fingerprint = draft.content, draft.fingerprint
        memory.by, memory.session, memory.source = draft.by, draft.session, draft.source
    if _trust(draft) >= _trust(memory):
        memory.verification = draft.verification
        memory.files |= draft.files
    memory.tags = list(dict.fromkeys(memory.tags + draft.tags))[:MOST_TAGS]
    memory.context, memory.at = memory.context or draft.context, max(memory.at, draft.at)
    return True


def _trust(memory: Memory) -> int:
    return _TRUST.index(memory.verification["status"])


def _was_shown(workspace: Workspace, memory: Memory, session: str) -> bool:
    query = (
        "SELECT 1 FROM events JOIN threads ON threads.id = thread WHERE session = ?1"
        " AND kind IN ('injection', 'call') AND (instr(text, ?2) OR instr(output, ?2)) LIMIT 1"
    )
    return bool(workspace.db.execute(query, (session, short(memory.id))).fetchone())


def _closest(db: sqlite3.Connection, wanted: list[str]) -> list[str]:
    scores: dict[int, float] = {}
    for term in wanted:
        match = f'voice: ({_SPEAKERS}) AND body: "{term}"'
        rows = db.execute(_POSTINGS, (match, _MOST_POSTINGS)).fetchall()
        for (number,) in rows:
            scores[number] = scores.get(number, 0.0) + len(rows) ** -0.25
    best = sorted(scores, key=lambda number: (-scores[number], -number))[: 10 * _MOST_CANDIDATES]
    return [row[0] for row in db.execute(_IDS, (json.dumps(best), _MOST_CANDIDATES))]
