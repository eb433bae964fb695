"""Saving a proposed lesson whose quotes were found: as new, as a repeat, or in another's place.

A more exact wording replaces a lesson, but stands beside one that the user confirmed. Of a purged
lesson only a hash remains, so only its exact wording is kept from being learned again.
"""

from enum import StrEnum
from typing import NamedTuple

from holdover.lessons.answer import Proposal
from holdover.lessons.quotes import Quote
from holdover.lessons.store import is_confirmed, live_lessons, rejected_lessons
from holdover.memory import model
from holdover.memory.edit import retire
from holdover.memory.model import LESSON, Memory
from holdover.memory.save import neighbours
from holdover.memory.table import add_quote, history, occurrences, select, write
from holdover.memory.validate import draft
from holdover.store.errors import HoldoverError
from holdover.store.ids import SHOWN_LENGTH, stable_id
from holdover.store.workspace import Workspace
from holdover.text.similarity import RELATED, is_duplicate, overlap
from holdover.text.stance import Relation, Stance, compare

_LONGEST = 500  # characters of a statement
_INFERRED = [("assumption", "A model inferred it from the user's words")]


class Outcome(StrEnum):
    """What became of a proposal."""

    NEW = "new"
    REPEATED = "repeated"
    UNSUPPORTED = "unsupported"  # it is misshapen, or the user typed none of its quotes
    UNWANTED = "unwanted"  # the user rejected it, or has since said otherwise


class SavedLesson(NamedTuple):
    """The outcome, and the memory that is in force because of it."""

    outcome: Outcome
    lesson: Memory | None = None


def save_lesson(
    workspace: Workspace, proposal: Proposal, quotes: list[Quote], *, by_agent: bool = False
) -> SavedLesson:
    """Save a lesson, unless the user would not want it. Call it inside a transaction.

    An agent in a session may have read anything, so it cannot overturn a confirmed lesson.
    """
    if not (lesson := _drafted(workspace, proposal, quotes)):
        return SavedLesson(Outcome.UNSUPPORTED)
    known = live_lessons(workspace)
    refined, overturned = _named(known, proposal.refines), _named(known, proposal.reverses)
    is_outranked = overturned and (overturned.at > lesson.at or (by_agent and overturned.pinned))
    if is_outranked or _is_unwanted(workspace, lesson, proposal, quotes):
        return SavedLesson(Outcome.UNWANTED)
    others = [one for one in known if one is not overturned]
    twin = _named(others, proposal.repeats) or _twin(workspace, lesson, others, quotes)
    twin = refined if refined and refined.at > lesson.at else twin
    # A model's refinement does not displace a wording that the user has confirmed.
    replaced = overturned or (refined if refined and not is_confirmed(refined) else None)
    if not twin:
        lesson.supersedes = replaced.id if replaced else ""
        write(workspace, lesson, "learned", model.HOLDOVER)
    elif lesson.at > twin.at:
        twin.at = lesson.at
        write(workspace, twin, "repeated", model.HOLDOVER)
    _add_quotes(workspace, twin or lesson, quotes)
    if replaced and replaced is not twin:
        _supersede(workspace, replaced, twin or lesson, keep_quotes=not overturned)
    return SavedLesson(Outcome.REPEATED if twin else Outcome.NEW, twin or lesson)


def _supersede(workspace: Workspace, old: Memory, new: Memory, *, keep_quotes: bool) -> None:
    for said in occurrences(workspace, old) if keep_quotes else ():
        add_quote(workspace, new, said["session"], said["event"], said["at"], said["wording"])
    old.superseded_by = new.id
    retire(workspace, old, model.SUPERSEDED, model.HOLDOVER)


def _drafted(workspace: Workspace, proposal: Proposal, quotes: list[Quote]) -> Memory | None:
    if not quotes or len(proposal.statement) > _LONGEST:
        return None
    try:
        lesson = draft(
            workspace, proposal.statement, model.HOLDOVER, type=proposal.type,
            context=proposal.when, tags=[LESSON, *proposal.triggers],
        )  # fmt: skip
    except HoldoverError:  # it is empty, or only a secret
        return None
    lesson.id = stable_id("lesson", lesson.fingerprint, quotes[0].message.id)
    lesson.at, lesson.files = quotes[-1].message.at, {}  # an edit of a file does not outdate it
    lesson.verification = model.verification(model.PARTIALLY_VERIFIED, _INFERRED)
    return lesson


def _is_unwanted(
    workspace: Workspace, lesson: Memory, proposal: Proposal, quotes: list[Quote]
) -> bool:
    for old in select(workspace, "fingerprint = ? AND state != 'live'", lesson.fingerprint):
        if old.state in (model.FORGOTTEN, model.PURGED) or old.id == lesson.id:
            return True
        if any(new.at >= lesson.at for new in select(workspace, "id = ?", old.superseded_by)):
            return True
    rejected = rejected_lessons(workspace)
    if _named(rejected, proposal.repeats or proposal.refines):
        return True
    return any(_says_the_same(workspace, old, lesson, quotes) for old in rejected)


def _twin(
    workspace: Workspace, lesson: Memory, known: list[Memory], quotes: list[Quote]
) -> Memory | None:
    """A lesson that says this already, or a preference that the user dictated."""
    dictated = [
        memory
        for memory in neighbours(workspace, lesson.content)
        if memory.is_users_word and memory.type == model.USER_PREFERENCE and not memory.tentative
    ]
    same = (one for one in known if is_duplicate(one.content, lesson.content))
    alike = (one for one in dictated if _says_the_same(workspace, one, lesson, quotes))
    return next(same, None) or next(alike, None)


def _says_the_same(workspace: Workspace, old: Memory, new: Memory, quotes: list[Quote]) -> bool:
    for words in {one.snapshot.get("content", "") for one in history(workspace, old)}:
        is_same = compare(Stance(words), Stance(new.content)) is Relation.SAME
        if is_same or is_duplicate(words, new.content):
            return True
    events = {said["event"] for said in occurrences(workspace, old)}
    shares_a_message = any(quote.message.id in events for quote in quotes)
    return shares_a_message and overlap(old.content, new.content) >= RELATED


def _named(lessons: list[Memory], prefix: str) -> Memory | None:
    named = (one for one in lessons if len(prefix) >= SHOWN_LENGTH and one.id.startswith(prefix))
    return next(named, None)


def _add_quotes(workspace: Workspace, lesson: Memory, quotes: list[Quote]) -> None:
    for text, message in quotes:
        add_quote(workspace, lesson, message.session, message.id, message.at, text)
