"""What the user decides about a lesson: confirming or rewording it."""

from holdover.memory import model, review
from holdover.memory.model import Memory, is_lesson
from holdover.memory.table import find_memory
from holdover.memory.validate import draft
from holdover.store.errors import HoldoverError
from holdover.store.ids import short
from holdover.store.workspace import Workspace


def find_lesson(workspace: Workspace, prefix: str) -> Memory:
    """The one lesson whose id starts so."""
    memory = find_memory(workspace, prefix)
    if not is_lesson(memory):
        raise HoldoverError(f"[{short(memory.id)}] is not a lesson; `holdover lessons` lists them")
    return memory


def confirm(workspace: Workspace, lesson: Memory) -> None:
    """Mark a lesson as the user's word, which no agent may then forget or correct."""
    review.verify(workspace, lesson, pinned=True)


def reword(workspace: Workspace, lesson: Memory, statement: str) -> None:
    """Confirm a lesson in the user's own words. It keeps its id and its quotes."""
    content = draft(workspace, statement, model.USER).content
    review.verify(workspace, lesson, pinned=True, content=content)
