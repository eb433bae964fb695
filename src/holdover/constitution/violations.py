"""Find what in a pending tool call, its command or the files that it writes, breaks a law."""

from holdover.constitution.builtin_checks import builtin_violation
from holdover.constitution.forbidden_runs import forbidden_run
from holdover.constitution.model import Entry, ForbiddenText, LawCheck
from holdover.constitution.pending_call import PendingCall, Write
from holdover.formats.regex import PatternRunner, fold


def violation(law: Entry, call: PendingCall, runner: PatternRunner) -> str | None:
    """What breaks the law, in words for the agent; None if nothing does."""
    check, command = law.check, call.command
    if check is None:
        return None
    for forbidden in check["forbid_command"] if command else ():
        if (found := _find(forbidden, command, runner)) is not None:
            return f"the command contains `{found}`"
    for words in check.get("forbid_run", ()):
        if forbidden_run(words, call):
            return f"it runs `{' '.join(words)}`"
    for name in check.get("builtin", ()):
        if cause := builtin_violation(name, call, check):
            return cause
    reach = check["forbid_paths"] + (law.paths or ["**"] if check["only_paths"] else [])
    text_reach = law.paths or ["**"] if check["forbid_text"] else []
    for write in call.files_written(reach, text_reach) if reach or text_reach else ():
        is_covered = not law.paths or write.target.is_in(law.paths)
        if is_covered and (cause := _violation_by_write(check, write, bool(command), runner)):
            return cause
    return None


def _violation_by_write(
    check: LawCheck, write: Write, is_by_shell: bool, runner: PatternRunner
) -> str | None:
    target, allowed = write.target, check["only_paths"]
    # /dev/shm is an ordinary folder.
    is_device = write.change.path.startswith("/dev/") and not target.is_inside
    if target.is_in(check["forbid_paths"]):
        return f"it writes {target.name}"
    # Commands write to /dev/null and scratch files all the time.
    if allowed and (target.is_inside or not is_by_shell) and not target.is_in(allowed):
        return f"it writes {target.name}, which is outside {', '.join(allowed)}"
    for forbidden in check["forbid_text"] if write.new_text and not is_device else ():
        if (found := _added(forbidden, write, runner)) is not None:
            return f"it adds `{found}` to {target.name}"
    return None


def _added(forbidden: ForbiddenText, write: Write, runner: PatternRunner) -> str | None:
    """An edit may keep forbidden text that was there, or no file that has some could be edited."""
    found = _find(forbidden, write.new_text, runner)
    if found is None or _find(forbidden, write.old_text, runner) is None:
        return found
    kept: dict[str, int] = {}
    for line in write.old_text.splitlines():
        kept[line.strip()] = kept.get(line.strip(), 0) + 1
    added = []
    for line in write.new_text.splitlines():
        kept[line.strip()] = kept.get(line.strip(), 0) - 1
        if kept[line.strip()] < 0:
            added.append(line)
    return _find(forbidden, "\n".join(added), runner)


def _find(forbidden: ForbiddenText, text: str, runner: PatternRunner) -> str | None:
    if "text" in forbidden:
        return forbidden["text"] if _has_words(text, forbidden["text"]) else None
    joined = text.replace("\\\n", " ")
    found = runner.search(forbidden["regex"], forbidden["needles"], joined, ignore_case=False)
    return None if found is None else " ".join((found or text[:1000]).split())[:120]


def _has_words(text: str, words: str) -> bool:
    """Whether the words are there whole, so that a ban on `npm` leaves `pnpm` alone."""
    pieces = fold(words).split()
    text = fold(text)
    if pieces[0] not in text:
        return False
    text, words = " ".join(text.replace("\\\n", " ").split()), " ".join(pieces)
    start = text.find(words)
    while start >= 0:
        follows_escape = text[max(start - 2, 0) : start] in ("\\n", "\\t")
        starts_word = follows_escape or not _is_within_word(text, start)
        if starts_word and not _is_within_word(text, start + len(words)):
            return True
        start = text.find(words, start + 1)
    return False


def _is_within_word(text: str, position: int) -> bool:
    # Only ASCII counts, since some scripts are written without spaces.
    pair = text[max(position - 1, 0) : position + 1].replace("_", "a")
    return len(pair) == 2 and pair.isascii() and pair.isalnum()
