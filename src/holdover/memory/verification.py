"""Verifying an agent's memory against the journal, and noticing when a memory's files change."""

import os
import zlib

from holdover.journal import events as kinds
from holdover.journal.commands import FILE_READERS, simple_commands
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, PASSED, is_check, verdict
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.model import PROJECT_SCOPE, Memory
from holdover.memory.table import select
from holdover.packing.items import clip
from holdover.store.ids import short
from holdover.store.workspace import Workspace
from holdover.text.pasted import typed_text
from holdover.text.sentences import sentences, spaced_words
from holdover.text.similarity import is_duplicate, says_more

_CALLS_SEARCHED = 1_000
_PROMPTS_SEARCHED = 30
_FIXES = (model.ERROR_FIX, model.WORKING_SOLUTION)
_OUTCOMES = (" pass ", " passes ", " passed ", " passing ", " green ", " succeeds ")
_CHECKS = (" test ", " tests ", " suite ", " build ", " lint ", " ci ", " checks ")
_ABSENT = ""
_CHANGED_SINCE = "unknown"
_FOLDER = "folder"
_MOST_READ = 500_000  # bytes of a file
_MOST_CHECKED = 8  # files of a memory


def assess(draft: Memory, thread: Thread, root: str) -> None:
    """Set a draft's verification, and its source, from the conversation that it came from."""
    draft.session = thread.session
    if prompt := _said_by_user(draft.content, thread):
        draft.source, draft.verification = prompt.id, model.users_word()
        draft.verification["factors"]["code_exists"] = _code_exists(draft)
        return
    calls = thread.latest(kinds.CALL, _CALLS_SEARCHED)
    draft.source = next((prompt.id for prompt in thread.latest(kinds.PROMPT)), "")
    if draft.type == model.USER_PREFERENCE:  # no file or test shows what someone prefers
        return
    reads = {path: _evidence_for(path, calls, root) for path in draft.files}
    evidence = [found for found in reads.values() if found]
    claims_outcome = draft.type in _FIXES or _says_tests_pass(draft.content)
    check = _last_check(calls) if claims_outcome else None
    passed = bool(check and verdict(check) == PASSED)
    if check and passed:
        evidence.append(("test_passed", f"`{clip(check.text, 100)}` passed [{short(check.id)}]"))
    all_read = all(found and found[0] == "code_review" for found in reads.values())
    if (draft.files and not _code_exists(draft)) or (check and verdict(check) == FAILED):
        status = model.NEEDS_REVIEW
    elif evidence and all_read and (passed or not claims_outcome):
        status = model.VERIFIED
    else:
        status = model.PARTIALLY_VERIFIED if evidence else model.UNVERIFIED
    draft.verification = model.verification(
        status,
        evidence or [("assumption", "Nothing in the session supports it")],
        code_exists=_code_exists(draft),
        tests_pass=passed,
    )


def stamp(root: str, path: str, as_of: float | None = None) -> str:
    """A mark of a file's content, the same in any checkout. `as_of` dates the knowledge of it."""
    whole = os.path.join(root, path)
    try:
        if os.path.isdir(whole):
            return _FOLDER
        if not os.path.isfile(whole):
            return _ABSENT if as_of is None else _CHANGED_SINCE
        if as_of is not None and os.path.getmtime(whole) > as_of:
            return _CHANGED_SINCE
        with open(whole, "rb") as file:
            content = file.read(_MOST_READ).replace(b"\r\n", b"\n")
            unread = os.fstat(file.fileno()).st_size - file.tell()
    except OSError:
        return _ABSENT
    return f"{zlib.crc32(content):08x}-{len(content) + unread}"


def staleness(root: str, memory: Memory) -> str:
    """What has become of the first of its files that is not as it was, or ''."""
    files = list(memory.files.items()) if memory.scope == PROJECT_SCOPE else []
    for path, then in files[:_MOST_CHECKED]:
        if then != _ABSENT and (now := stamp(root, path)) != then:
            return f"{path} is gone" if now == _ABSENT else f"{path} changed"
    return ""


def marker_now(root: str, memory: Memory) -> str:
    """A memory's marker, with a warning if it may be stale."""
    reason = staleness(root, memory)
    return f"{memory.marker} (possibly stale: {reason})" if reason else memory.marker


def current_marker(workspace: Workspace, memory_id: str, marker: str) -> str:
    """The marker to show with a search hit. Any other document keeps the one that it has."""
    found = select(workspace, "id = ? AND files != '{}'", memory_id)
    return marker_now(workspace.root, found[0]) if found else marker


def _said_by_user(content: str, thread: Thread) -> Event | None:
    for prompt in reversed(thread.latest(kinds.PROMPT, _PROMPTS_SEARCHED)):
        for sentence in sentences(typed_text(prompt.text)):
            asserts = not sentence.endswith(("?", "？")) and not says_more(content, sentence)
            if asserts and is_duplicate(content, sentence):
                return prompt
    return None


def _code_exists(draft: Memory) -> bool:
    return bool(draft.files) and all(draft.files.values())


def _evidence_for(path: str, calls: list[Event], root: str) -> tuple[str, str] | None:
    done = [call for call in reversed(calls) if call.status == kinds.OK]
    mentions = [call for call in done if path in f"{call.text} {call.paths} {call.output}"]
    for call in mentions:
        if not {path, f"./{path}", f"{root}/{path}"}.isdisjoint(_files_read(call)):
            return "code_review", f"{path} was read [{short(call.id)}]"
    for call in mentions:
        if call.action in (kinds.SEARCH, kinds.SHELL):
            return "assumption", f"{path} was only searched [{short(call.id)}]"
    return None


def _files_read(call: Event) -> list[str]:
    if call.action in (kinds.READ, kinds.EDIT):
        return call.paths
    commands = simple_commands(call.text) if call.action == kinds.SHELL else []
    return [word for words in commands if words[0] in FILE_READERS for word in words[1:]]


def _last_check(calls: list[Event]) -> Event | None:
    """The last test or build, unless a file was edited after it."""
    for call in reversed(calls):
        if call.action == kinds.EDIT and call.status == kinds.OK:
            return None
        if is_check(call):
            return call
    return None


def _says_tests_pass(content: str) -> bool:
    spaced = spaced_words(content)
    return any(cue in spaced for cue in _OUTCOMES) and any(cue in spaced for cue in _CHECKS)
