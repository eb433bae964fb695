"""Choosing the lessons that a hook gives, and wording them for the agent."""

from holdover.lessons.store import is_confirmed, triggers_of
from holdover.memory.model import Memory
from holdover.packing.items import STATE, Item, Section
from holdover.store.ids import short
from holdover.text.common_words import is_everyday
from holdover.text.similarity import overlap_of, subject
from holdover.text.terms import terms

_SECTION = Section("What the user has taught (✓ confirmed, ? inferred from their words)", 49)
_OPENING_BYTES = 2_500
_MOST_AT_ONCE = 3
_SHARED_TERMS, _SHARED_PART = 2, 2 / 3


def opening(lessons: list[Memory]) -> list[Memory]:
    """Those that always apply, for as far as the room goes."""
    chosen, room = [], _OPENING_BYTES - len(_SECTION.title.encode())
    for lesson in lessons:
        if not triggers_of(lesson) and (size := len(line_of(lesson).encode()) + 1) <= room:
            chosen.append(lesson)
            room -= size
    return chosen


def triggered(lessons: list[Memory], text: str) -> list[Memory]:
    """Those that a prompt, a command or a path calls for.

    A lesson without triggers, for which the opening had no room, comes with a text on its subject.
    """
    present = set(terms(text)) if lessons else set()

    def is_called_for(lesson: Memory) -> bool:
        if triggers := triggers_of(lesson):
            return any((wanted := set(terms(one))) and wanted <= present for one in triggers)
        telling = {term for term in subject(lesson.content) if not is_everyday(term)}
        is_shared = len(telling & present) >= _SHARED_TERMS
        return is_shared and overlap_of(telling, present) >= _SHARED_PART

    return list(filter(is_called_for, lessons))[:_MOST_AT_ONCE]


def line_of(lesson: Memory) -> str:
    """A lesson with its id."""
    when = f" (Applies to: {lesson.context})" if lesson.context else ""
    return f"- [{short(lesson.id)}] {'✓' if is_confirmed(lesson) else '?'} {lesson.content}{when}"


def items_of(lessons: list[Memory]) -> list[Item]:
    """Lessons for the packer. They give way to the session's own state, the last one first."""
    return [
        Item(lesson.id, "lessons", _SECTION, STATE - 1 - rank / len(lessons), [line_of(lesson)])
        for rank, lesson in enumerate(lessons)
    ]
