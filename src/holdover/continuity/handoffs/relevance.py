"""Whether a first prompt takes up one of the handoffs on offer."""

from __future__ import annotations

from holdover.continuity.handoffs.going_on import asks_to_go_on
from holdover.continuity.topics import subject_terms
from holdover.search.terms import identifiers, terms
from holdover.store.ids import short

TYPE_CHECKING = False
if TYPE_CHECKING:
    from holdover.continuity.handoffs.records import Record

_SCANNED = 2_000  # characters
_PLAINLY = 0.6  # of the prompt's subject
_SUBJECT_FIELDS = ("topic", "task_summary", "last_request", "next_steps", "blockers", "files")
_BACK_TO = ("continu", "resum", "finish", "carry on", "back to", "pick up", "keep going", "rest of")


def taken_up(prompt: str, offered: list[Record]) -> Record | None:
    """The handoff that the prompt names, is plainly about, or can only mean."""
    named = [record for record in offered if short(record.id) in prompt]
    about = named or [record for record in offered if _is_about(prompt[:_SCANNED], record)]
    if len(about) == 1:
        return about[0]
    return offered[0] if len(offered) == 1 and asks_to_go_on(prompt) else None


def _is_about(prompt: str, record: Record) -> bool:
    values = [record.fields.get(name, "") for name in _SUBJECT_FIELDS]
    work = " ".join(value if isinstance(value, str) else " ".join(value) for value in values)
    subject, known = subject_terms(prompt), set(terms(work))
    shared = subject & known
    if not shared:
        return False
    share = len(shared) / len(subject)
    if any(cue in prompt[:80].lower() for cue in _BACK_TO):
        return share >= _PLAINLY / 2 and (len(shared) > 1 or share >= 0.5)
    if shared & identifiers(prompt):
        return share >= _PLAINLY * 2 / 3
    return len(shared) >= 2 and share >= _PLAINLY
