"""Finding what in a tool call breaks a law's check."""

from __future__ import annotations

from holdover.formats.patterns import PatternRunner, fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from holdover.cartridges.constitution.attempts import Attempt, Write
    from holdover.cartridges.constitution.entries import Entry


def breach(law: Entry, attempt: Attempt, runner: PatternRunner) -> str | None:
    """What breaks the law, in words for the agent; None if nothing does."""
    check, command = law.law["check"], attempt.command
    for forbidden in check["forbid_command"] if command else ():
        if (found := _find(forbidden, command, runner)) is not None:
            return f"the command contains `{found}`"
    is_about_files = check["forbid_paths"] or check["only_paths"] or check["forbid_text"]
    for write in attempt.writes if is_about_files else ():
        is_covered = not law.paths or write.target.is_in(law.paths)
        if is_covered and (cause := _breach_by_write(check, write, runner)):
            return cause
    return None


def _breach_by_write(check: dict[str, Any], write: Write, runner: PatternRunner) -> str | None:
    target, allowed = write.target, check["only_paths"]
    if target.is_in(check["forbid_paths"]):
        return f"it writes {target.name}"
    # Commands write to /dev/null and scratch files all the time.
    if allowed and (target.is_inside or not write.is_by_shell) and not target.is_in(allowed):
        return f"it writes {target.name}, which is outside {', '.join(allowed)}"
    for forbidden in check["forbid_text"] if write.new_text else ():
        if (found := _added(forbidden, write, runner)) is not None:
            return f"it adds `{found}` to {target.name}"
    return None


def _added(forbidden: dict[str, Any], write: Write, runner: PatternRunner) -> str | None:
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


def _find(forbidden: dict[str, Any], text: str, runner: PatternRunner) -> str | None:
    if "text" in forbidden:
        return str(forbidden["text"]) if _has_words(text, forbidden["text"]) else None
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
