"""A small file that lets the tool gate pass most calls without opening the database.

It holds short hashes of the triggers' terms, so no purged word can linger in it.
"""

import os
from contextlib import suppress

from holdover.lessons.store import triggers_of
from holdover.memory.model import Memory
from holdover.store.files import load_state, save_state
from holdover.store.ids import stable_id
from holdover.store.workspace import Workspace
from holdover.text.terms import terms


def save_filter(workspace: Workspace, lessons: list[Memory]) -> None:
    """Bring the file up to date with all the lessons in force."""
    wanted = sorted(_hashes(trigger) for lesson in lessons for trigger in triggers_of(lesson))
    if wanted != (load_state(_path(workspace)) or []):
        with suppress(OSError):  # the lessons still come with a prompt
            save_state(_path(workspace), wanted)


def may_trigger(workspace: Workspace, text: str) -> bool:
    """False only if the text has no lesson's trigger."""
    wanted = load_state(_path(workspace)) or []
    present = set(_hashes(text)) if wanted else set()
    return any(map(present.issuperset, wanted))


def _hashes(text: str) -> list[str]:
    return sorted(stable_id(term)[:3] for term in set(terms(text)))


def _path(workspace: Workspace) -> str:
    return os.path.join(workspace.project_folder, "lesson-triggers.json")
