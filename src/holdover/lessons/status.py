"""Lessons in `status`, `doctor` and `holdover lessons`."""

from holdover.lessons.models import choose_model
from holdover.lessons.store import is_confirmed, live_lessons, times_said, triggers_of
from holdover.lessons.usage import load_usage
from holdover.memory.model import Memory
from holdover.memory.show import quotes_of
from holdover.store import settings
from holdover.store.errors import Finding, HoldoverError
from holdover.store.workspace import Workspace


def status(workspace: Workspace) -> dict[str, object]:
    """How many lessons there are, and the tokens that learning them has cost."""
    usage = load_usage(workspace.home)
    return {
        "lessons": len(live_lessons(workspace)),
        "learning": {
            "automatic": settings.LEARN_AUTOMATIC.of(workspace.config),
            "tokens": usage.tokens_by_project.get(workspace.project_id, 0),
            "tokens_today": usage.tokens_today,
        },
    }


def doctor(workspace: Workspace) -> list[Finding]:
    """Whether automatic learning works. No model is called."""
    if not settings.LEARN_AUTOMATIC.of(workspace.config):
        return [Finding("Learning", "only when you run `holdover learn`")]
    try:
        model = choose_model(workspace.config)
    except HoldoverError as error:
        return [Finding("Learning", str(error), "Run `holdover learn --automatic`.")]
    if load_usage(workspace.home).failures:
        return [Finding("Learning", f"asking {model} failed", "Run `holdover learn` to see why.")]
    return [Finding("Learning", f"automatic, with {model}")]


def lesson_json(workspace: Workspace, lesson: Memory) -> dict[str, object]:
    """A lesson as the commands print it."""
    return {
        "id": lesson.id,
        "text": lesson.content,
        "type": lesson.type,
        "when": lesson.context,
        "triggers": triggers_of(lesson),
        "confirmed": is_confirmed(lesson),
        "sessions": times_said(workspace, lesson),
        "quotes": quotes_of(workspace, lesson),
    }
