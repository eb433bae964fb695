"""Find what worked after a failure: a changed command, another folder, or a step before it.

It is sought in the next ten commands and edits. A command that worked when merely run again has no
cure, and an override such as `--force` is never passed on as one.
"""

import os
import re
from itertools import takewhile

from holdover.journal import events as kinds
from holdover.journal.commands import checks_in, runs_tests, side_effects_in
from holdover.journal.events import Event
from holdover.journal.test_results import FAILED, verdict
from holdover.pitfalls.failures import (
    LOOKERS,
    Failure,
    commands_in,
    has_word,
    only_looks,
    read_failure,
    words_of,
)
from holdover.text.shell import Command

INSTEAD, FOLDER, STEP, OVERRIDE = "instead", "folder", "step", "override"

_OVERRIDE = (
    r"sudo|doas|-D|-[rRdxq]*f[rRdxq]*|-9|777|--(?:force|no-verify|no-gpg-sign|hard|admin|insecure"
    r"|break-system-packages|no-check|dangerously|ignore-|skip-|unsafe|allow-).*"
    r"|(?:\w*SKIP\w*|\w*NO_VERIFY|HUSKY|core\.hooksPath|commit\.gpgsign)=.*"
)
_AMBIGUOUS = ("-f", "-D")  # also a file, a field or a definition
_DISCARDING = r"(?:rm|p?kill|killall|git (?:reset|clean|restore|stash drop|checkout (?:--|\.)))"
_ALIKE, _NEARLY_SAME = 0.5, 0.75  # shares of two commands' terms that both have
_MOST_STEPS = 2  # with more, nobody can say which did it


class Cure:
    """What worked for one of the failure's commands. An override has no text."""

    def __init__(self, failed: Command, kind: str, text: str, event: str) -> None:
        self.failed, self.kind, self.text, self.event = failed, kind, text, event


def find_cure(failure: Failure, following: list[Event], root: str) -> Cure | None:
    """The cure among the shell calls and edits that followed a failure."""
    steps: list[tuple[Command, Event]] = []
    was_edited = False
    for call in following:
        was_edited |= call.action == kinds.EDIT
        if call.action == kinds.EDIT or call.data.get("background"):
            continue
        commands = commands_in(call.text)
        again = read_failure(call)
        if again and again.error == failure.error:  # a pipe can hide the exit status
            steps = []
            continue
        # A check that now gets as far as a finding has got past the failure.
        has_run = failure.is_check and verdict(call) == FAILED and not again
        if call.status != kinds.OK and not has_run:
            continue
        for command in commands:
            for failed in [] if _hides_errors(failure, command, call) else failure.suspects:
                if not (steps or was_edited) and _has_only_moved(failure, failed, command):
                    return _rerun_cure(failed, command, steps, call, root)
                if _is_correction(failure, failed, command, commands, was_edited):
                    kind = OVERRIDE if _overrides(command, failed) else INSTEAD
                    return Cure(failed, kind, command.source * (kind == INSTEAD), call.id)
                if _is_rerun(failed, command):
                    return None if was_edited else _rerun_cure(failed, command, steps, call, root)
            if _prepares(command, failure):
                steps.append((command, call))
    return None


def has_override(word: str) -> bool:
    """Whether a word of a command switches a safeguard off."""
    return bool(re.fullmatch(_OVERRIDE, word))


def _has_only_moved(failure: Failure, failed: Command, command: Command) -> bool:
    """Whether a path that was refused is accepted in another folder, whatever else has changed."""
    paths = set(filter(_is_path, failure.named_in(failed))) & {*failed.arguments}
    is_same_job = (failed.program, _verbs(failed)) == (command.program, _verbs(command))
    has_moved = os.path.isabs(command.folder) and command.folder != failed.folder
    return is_same_job and has_moved and not paths.isdisjoint(command.arguments)


def _is_correction(
    failure: Failure, failed: Command, command: Command, script: list[Command], was_edited: bool
) -> bool:
    """Whether a command does what the failed one was to do, in other words."""
    old, new = words_of(failed), words_of(command)
    if old == new:
        return failure.is_shells and _quotes(command) > _quotes(failed)
    if "--help" in new:
        return False
    named = failure.named_in(failed)
    blamed = [word for word in named if word not in failure.named_in(command)]
    if failure.is_shells and (paths := [word for word in named if _is_refused_path(word, failed)]):
        return _is_respelled(paths[0], failed, command)
    # A wrong path is not repeated, so the right one is no use to the next session.
    blamed = [
        word for word in blamed if word in old[: len(failed.prefix) + 1] or not _is_path(word)
    ]
    if failed.program != command.program or _verbs(failed) != _verbs(command):
        return bool(blamed) and _replaces(failure, failed, command, script)
    if blamed:
        return blamed[0].startswith("-") or _overlap(old, new) >= _ALIKE
    if failed.arguments == command.arguments:  # only a wrapper or a variable differs
        return bool(named) or not was_edited
    return not (was_edited or failure.is_check) and _has_new_arguments(failure, failed, command)


def _is_refused_path(word: str, failed: Command) -> bool:
    return failed.program == "cd" or "*" in word or "?" in word


def _is_respelled(path: str, failed: Command, command: Command) -> bool:
    """Whether a folder is now given in full, or a glob is left to the program."""
    if failed.program == "cd":
        return command.program == "cd" and command.words[-1].endswith(f"/{path}")
    pattern = path.rpartition("/")[2]
    return any(f"{pattern}{quote}" in command.source for quote in "'\"")


def _replaces(failure: Failure, failed: Command, command: Command, script: list[Command]) -> bool:
    """Whether another program or subcommand has the failed one's arguments, or its place."""
    if only_looks(command) > only_looks(failed):
        return False
    place = failure.commands.index(failed)
    before = [other.words for other in failure.commands[:place]]
    is_piped = place > 0 and failure.commands[place - 1].separator == "|"
    if is_piped and [other.words for other in script[: place + 1]] == [*before, command.words]:
        return True
    has_arguments = bool(failed.arguments) and {*failed.arguments} <= {*command.arguments}
    return has_arguments or _overlap(failed.words, command.words) >= _ALIKE


def _has_new_arguments(failure: Failure, failed: Command, command: Command) -> bool:
    """Whether a flag was added, or little was changed, though the error blames no word."""
    added = [word for word in command.arguments if word not in failed.arguments]
    operands = {word for word in failed.arguments if not word.startswith("-")}
    if _overrides(command, failed):
        return len(operands & {*command.arguments}) >= min(2, len(operands))
    if operands <= {*command.arguments}:
        flags = [word for word in added if word.startswith("-")]
        return any(flag.startswith("--") or has_word(failure.output, flag) for flag in flags)
    is_changed = _terms(failed.words) != _terms(command.words)
    return (
        is_changed
        and not failure.named_in(failed)
        and _overlap(failed.words, command.words) >= _NEARLY_SAME
    )


def _is_rerun(failed: Command, command: Command) -> bool:
    old, new = words_of(failed), words_of(command)
    is_same_job = (old[0], _verbs(failed)) == (new[0], _verbs(command))
    return old == new or (is_same_job and _overlap(old, new) >= _NEARLY_SAME)


def _rerun_cure(
    failed: Command, rerun: Command, steps: list[tuple[Command, Event]], call: Event, root: str
) -> Cure | None:
    """The same command worked: because of what ran before it, or of where it ran."""
    if 0 < len(steps) <= _MOST_STEPS:
        event = steps[-1][1].id
        if any(_overrides(step) or re.match(_DISCARDING, step.source) for step, _ in steps):
            return Cure(failed, OVERRIDE, "", event)
        # A cure is the text of one event, so that a purge of that event takes all of it along.
        if steps[0][1].id != event:
            return None
        return Cure(failed, STEP, " && ".join(step.source for step, _ in steps), event)
    if not steps and rerun.folder != failed.folder and os.path.isabs(rerun.folder):
        is_inside = f"{rerun.folder}/".startswith(f"{root}/")
        folder = os.path.relpath(rerun.folder, root) if is_inside else rerun.folder
        return Cure(failed, FOLDER, folder, call.id)
    return None


def _prepares(command: Command, failure: Failure) -> bool:
    """Whether a command may have set things up for the failed one. A build may; a test does not."""
    if only_looks(command) or side_effects_in(command.source):
        return False
    is_own = any(command.words == other.words for other in failure.commands)
    return not is_own and not any(map(runs_tests, checks_in(command.source)))


def _overrides(command: Command, failed: Command | None = None) -> bool:
    harmless = {*_AMBIGUOUS} & {*failed.arguments} if failed else set()
    return any(has_override(word) for word in words_of(command) if word not in harmless)


def _hides_errors(failure: Failure, command: Command, call: Event) -> bool:
    """A look that finds nothing may still have the wrong path, but its options were accepted."""
    blames_option = re.search(r"(?i)\b(?:option|flag|switch)\b", failure.error)
    is_silenced = ("2>", "/dev/null") in command.redirects
    may_be_silent = is_silenced or (_only_shows(command) and not blames_option)
    return (may_be_silent and not call.output.strip()) or command.separator == "||"


def _only_shows(command: Command) -> bool:
    return only_looks(command) and command.program not in LOOKERS


def _verbs(command: Command) -> list[str]:
    """The subcommand, such as `pr diff`."""
    arguments = command.arguments[2:] if command.arguments[:1] == ("-C",) else command.arguments
    return list(takewhile(lambda word: re.fullmatch("[a-z][a-z:-]*", word), arguments[:2]))


def _terms(words: list[str]) -> set[str]:
    return set(re.findall("[A-Za-z_]+", " ".join(words)))


def _overlap(one: list[str], other: list[str]) -> float:
    first, second = _terms(one), _terms(other)
    return len(first & second) / max(1, len(first | second))


def _quotes(command: Command) -> int:
    return sum(map(command.source.count, "'\"\\"))


def _is_path(word: str) -> bool:
    return bool(re.search(r"/|\w\.\w", word)) and not word.startswith("-")
