"""Validating a new memory: its limits, redaction, type, tags and files."""

import os
import time
from collections.abc import Iterable

from holdover.journal.redaction import REDACTED, redact
from holdover.memory import model
from holdover.memory.model import Memory
from holdover.memory.verification import stamp
from holdover.search.documents import project_path
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace
from holdover.text.rules import instructions_in
from holdover.text.sentences import spaced_words
from holdover.text.similarity import fingerprint

LONGEST = 10_000  # characters
MOST_TAGS = 20
_LONGEST_TAG = 100
_MOST_FILES = 50
_CUES = {
    model.OPEN_THREAD: (" todo ", " still need ", " still needs ", " still have to "),
    model.FAILED_APPROACH: (" didn't work ", " did not work ", " we tried ", " i tried "),
    model.ARCHITECTURAL_DECISION: (" decided ", " we chose ", " we agreed ", " decision "),
    model.USER_PREFERENCE: (" prefer ", " prefers ", " i like ", " i want ", " i hate "),
}


def draft(
    workspace: Workspace,
    content: str,
    by: str,
    *,
    type: str = "",
    scope: str = model.PROJECT_SCOPE,
    context: str = "",
    tags: Iterable[str] = (),
    files: Iterable[str] = (),
    as_of: float | None = None,
) -> Memory:
    """A memory that is not saved yet. Files that the content names are added to `files`."""
    content = checked_text(content, "memory")
    if not content.replace(REDACTED, "").strip():
        cause = "holds only a secret, and secrets are never stored" if content else "is empty"
        raise HoldoverError(f"The memory {cause}; say what should be remembered")
    memory = Memory(content, _type(type, content), by, checked_text(context, "context"))
    memory.scope, memory.tags = _scope(scope), checked_tags(tags)
    memory.project, memory.at = workspace.project_id, time.time()
    memory.fingerprint = fingerprint(content)
    given = [redact(relative(workspace.root, path)) for path in _listed(files) if path]
    if len(given) > _MOST_FILES:
        raise HoldoverError(f"A memory may name {_MOST_FILES} files; name their folder instead")
    named = _named_files(workspace.root, content) if memory.scope == model.PROJECT_SCOPE else []
    memory.files = {path: stamp(workspace.root, path, as_of) for path in [*given, *named]}
    if by == model.USER:
        memory.verification = model.users_word()
        memory.verification["factors"]["code_exists"] = any(memory.files.values())
    return memory


def checked_text(text: str, what: str) -> str:
    """The text without secrets, if it is within the limit."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").strip()
    if len(text) > LONGEST:
        cause = f"The {what} has {len(text):,} characters, over the limit of {LONGEST:,}"
        raise HoldoverError(f"{cause}; shorten or split it")
    return redact(text)


def checked_tags(tags: Iterable[str]) -> list[str]:
    """Tags without repeats or secrets, if they are within the limits."""
    kept = list(dict.fromkeys(redact(tag).strip().lower() for tag in _listed(tags) if tag.strip()))
    if len(kept) > MOST_TAGS:
        raise HoldoverError(f"{len(kept)} tags are over the limit of {MOST_TAGS}; give fewer")
    if any(len(tag) > _LONGEST_TAG for tag in kept):
        raise HoldoverError(f"A tag is over the limit of {_LONGEST_TAG} characters; shorten it")
    return kept


def relative(root: str, path: str) -> str:
    """A path as memories hold it: from the project's root, if it lies inside."""
    path = os.path.expanduser(path.replace("\0", ""))
    return project_path(path, root) or os.path.normpath(os.path.join(root, path))


def _listed(values: Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(map(str, values))


def _type(name: str, content: str) -> str:
    if not name:
        spaced = spaced_words(content)
        cued = (kind for kind, cues in _CUES.items() if any(cue in spaced for cue in cues))
        plain = model.USER_PREFERENCE if instructions_in(content) else model.CODEBASE_PATTERN
        return next(cued, plain)
    wanted = "_".join(name.upper().replace("-", " ").split())
    if wanted not in model.TYPES:
        raise HoldoverError(f"Unknown type {name!r}; choose from {', '.join(model.TYPES)}")
    return wanted


def _scope(name: str) -> str:
    if name.lower() not in (model.PROJECT_SCOPE, model.USER_SCOPE):
        raise HoldoverError(f"Unknown scope {name!r}; choose project or user")
    return name.lower()


def _named_files(root: str, content: str) -> list[str]:
    words = (word.strip("\"'`()[],;!?*").rstrip(".").partition(":")[0] for word in content.split())
    paths = (relative(root, word) for word in dict.fromkeys(words) if "." in word or "/" in word)
    inside = (path for path in paths if not os.path.isabs(path))
    return [path for path in inside if os.path.isfile(os.path.join(root, path))][:_MOST_FILES]
