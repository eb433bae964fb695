"""Reading lessons from the store."""

from holdover.memory import model
from holdover.memory.model import LESSON, Memory, is_lesson
from holdover.memory.table import select
from holdover.store.workspace import Workspace

_LESSONS = "id IN (SELECT memory FROM lessons) AND state = ?"
_SESSIONS = "SELECT count(DISTINCT session) FROM memory_occurrences WHERE memory = ? AND by_user"


def live_lessons(workspace: Workspace) -> list[Memory]:
    """This project's lessons, in no order."""
    return [memory for memory in select(workspace, _LESSONS, model.LIVE) if is_lesson(memory)]


def lessons_in_force(workspace: Workspace) -> list[Memory]:
    """This project's lessons, the most repeated first, and then the newest."""
    lessons = live_lessons(workspace)
    return sorted(lessons, key=lambda one: (-times_said(workspace, one), -one.at, one.id))


def rejected_lessons(workspace: Workspace) -> list[Memory]:
    """The lessons that were rejected or forgotten, the latest first."""
    found = select(workspace, f"{_LESSONS} ORDER BY at DESC, id", model.FORGOTTEN)
    return list(filter(is_lesson, found))


def times_said(workspace: Workspace, lesson: Memory) -> int:
    """The number of sessions in which the user said it."""
    return int(workspace.db.execute(_SESSIONS, (lesson.id,)).fetchone()[0])


def triggers_of(lesson: Memory) -> list[str]:
    """The words that call for it. A lesson without any always applies."""
    return [tag for tag in lesson.tags if tag != LESSON]


def is_confirmed(lesson: Memory) -> bool:
    """Whether the user has vouched for its wording."""
    return bool(lesson.verification["status"] == model.VERIFIED)
