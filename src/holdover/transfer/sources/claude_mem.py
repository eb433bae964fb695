"""claude-mem's database: observations, session summaries and the user's prompts."""

import re
from collections.abc import Iterator
from pathlib import Path

from holdover.hosts.claude_code.transcript import typed_words
from holdover.memory import model
from holdover.memory.validate import LONGEST
from holdover.store.repository import Checkout
from holdover.transfer.model import Find, Prompt, Skipped, Statement, Summary
from holdover.transfer.sources.sqlite import Fields, copy_of, rows_of

NAME, FILE = "claude-mem", "claude-mem.db"
TABLES = {"observations", "session_summaries", "sdk_sessions"}
_TYPES = {
    "bugfix": model.ERROR_FIX,
    "decision": model.ARCHITECTURAL_DECISION,
    **dict.fromkeys(("feature", "refactor", "change"), model.WORKING_SOLUTION),
}
_NO_TEXT = "[media prompt]"  # what it stores for a prompt that is only an image
_TIME = ("created_at_epoch", "created_at")
_OWN_SESSION = ("memory_session_id", "sdk_session_id")
_HOST_SESSION = ("content_session_id", "claude_session_id")
_NOTES = {"investigated": "Investigated", "learned": "Learned", "notes": "Notes"}


def project_name(root: Path) -> str:
    """claude-mem knows a project by its folder's name, and a worktree as `main/worktree`."""
    checkout = Checkout(str(root))
    return Path(checkout.place).name if checkout.git_dir != checkout.common_dir else root.name


def read(path: Path, project: str) -> Iterator[Find]:
    """What belongs to one project, or to any of its worktrees."""
    path = path / FILE if path.is_dir() else path
    readers = {"observations": _observation, "session_summaries": _summary, "user_prompts": _prompt}
    with copy_of(path) as db:
        projects = {
            row.text(*names): row.text("project")
            for row in rows_of(db, "sdk_sessions", path)
            for names in (_OWN_SESSION, _HOST_SESSION)
        } | {"": ""}
        for table, reader in readers.items():
            for row in rows_of(db, table, path):
                where = f"{table} {row.text('id')}"
                owner = row.text("merged_into_project", "project")
                owner = owner or projects.get(row.text(*_OWN_SESSION, *_HOST_SESSION), "")
                if project.casefold() in (owner.casefold(), owner.casefold().partition("/")[0]):
                    yield reader(where, row)
                elif owner:
                    yield Skipped(where, f"it belongs to {owner}; `--from-project` selects that")
                else:
                    yield Skipped(where, "it names no project, and its session is missing")


def _observation(where: str, row: Fields) -> Find:
    kind = row.text("type").lower()
    if kind == "sensitive":
        return Skipped(where, "it is marked sensitive")
    parts = [row.text("title"), row.text("subtitle"), *(f"- {fact}" for fact in row.lines("facts"))]
    content = "\n".join(dict.fromkeys(filter(None, parts)))
    story = row.text("narrative", "text")
    # The facts are what is worth injecting; the narrative is searched and shown with them.
    if not row.lines("facts") and len(content) + len(story) < LONGEST:
        content, story = f"{content}\n{story}", ""
    return Statement(
        where, content or story, _TYPES.get(kind, model.CODEBASE_PATTERN), context=story,
        tags=[kind, *row.lines("concepts")], at=row.time(*_TIME), key=_key(row),
        files=row.lines("files_modified") or row.lines("files_read"),
    )  # fmt: skip


def _summary(where: str, row: Fields) -> Find:
    if not (task := row.text("request", "completed", *_NOTES, "next_steps")):
        return Skipped(where, "it is empty")
    notes = [f"{label}: {row.text(name)}" for name, label in _NOTES.items() if row.text(name)]
    # There is one for every prompt, so none is offered as unfinished work.
    fields = {"task_summary": task, "current_state": "complete", "notes": "\n\n".join(notes)}
    lists = {"done": "completed", "next_steps": "next_steps", "files": "files_edited"}
    listed = {name: row.lines(column) for name, column in lists.items()}
    return Summary(where, _key(row), row.time(*_TIME), fields | listed)


def _prompt(where: str, row: Fields) -> Find:
    words = typed_words(re.sub(r"(?is)<private>.*?(?:</private>|\Z)", "", row.text("prompt_text")))
    if words in ("", _NO_TEXT):
        return Skipped(where, "it holds nothing that the user typed")
    return Prompt(where, row.text(*_HOST_SESSION), _key(row), row.time(*_TIME), words)


def _key(row: Fields) -> str:
    """Row numbers alone would clash between two machines' databases."""
    return " ".join([row.text("id"), row.text(*_TIME), row.text(*_OWN_SESSION, *_HOST_SESSION)])
