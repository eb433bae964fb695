"""How far the journal bears out what an agent wants remembered. Its say-so counts for nothing."""

from __future__ import annotations

from holdover.journal import events as kinds
from holdover.journal.checks import FAILED, PASSED, is_check, verdict
from holdover.journal.commands import FILE_READERS, simple_commands
from holdover.journal.directives import sentences, spaced_words
from holdover.journal.events import Event
from holdover.journal.threads import Thread
from holdover.memory import model
from holdover.memory.likeness import is_duplicate, says_more
from holdover.memory.model import Memory
from holdover.packing.items import clip
from holdover.store.ids import short

_CALLS_SEARCHED = 1_000
_PROMPTS_SEARCHED = 30
_FIXES = (model.ERROR_FIX, model.WORKING_SOLUTION)
_OUTCOMES = (" pass ", " passes ", " passed ", " passing ", " green ", " succeeds ")
_CHECKS = (" test ", " tests ", " suite ", " build ", " lint ", " ci ", " checks ")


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
    sightings = {path: _sighting(path, calls, root) for path in draft.files}
    evidence = [found for found in sightings.values() if found]
    claims_outcome = draft.type in _FIXES or _says_tests_pass(draft.content)
    check = _last_check(calls) if claims_outcome else None
    passed = bool(check and verdict(check) == PASSED)
    if check and passed:
        evidence.append(("test_passed", f"`{clip(check.text, 100)}` passed [{short(check.id)}]"))
    all_read = all(found and found[0] == "code_review" for found in sightings.values())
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


def _said_by_user(content: str, thread: Thread) -> Event | None:
    for prompt in reversed(thread.latest(kinds.PROMPT, _PROMPTS_SEARCHED)):
        for sentence in sentences(prompt.text):
            asserts = not sentence.endswith(("?", "？")) and not says_more(content, sentence)
            if asserts and is_duplicate(content, sentence):
                return prompt
    return None


def _code_exists(draft: Memory) -> bool:
    return bool(draft.files) and all(draft.files.values())


def _sighting(path: str, calls: list[Event], root: str) -> tuple[str, str] | None:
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
