"""Rendering todos, the plan, side effects, files, test results and failures."""

import re

from holdover.journal import events as kinds
from holdover.journal.commands import detached_in
from holdover.journal.events import Event
from holdover.journal.side_effects import SideEffect
from holdover.journal.test_results import (
    FAILED,
    PASSED,
    UNKNOWN,
    diagnostic_line,
    is_check,
    is_test_run,
    names_failure,
    verdict,
)
from holdover.packing.items import STATE, Item, Section, clip
from holdover.session.checks import rerun_command
from holdover.session.state import WorkingState
from holdover.store.ids import short

_OPEN = Section("Your open todos and the accepted plan", 4)
_ASKED = Section("What a tool returned when you put questions through it", 4.5, fenced=True)
_DONE = Section("Already done (do not repeat)", 5)
_RUNNING = Section("Started in the background, and not seen to end", 5.5)
_FILES = Section("Files", 6)
_CHECKS = Section("Latest test or build results, and open failures", 7)

_VERDICTS = {PASSED: "passed", FAILED: "FAILED", UNKNOWN: "result not known"}
_NO_CHECK = "- No test or build run was recognised here: any “tests pass” is only a claim."
_MOST_DESCRIBED = 10
_MOST_RUNNING = 6
_MOST_RELAYED = 4
_LONGEST_COMMAND = 160


def work_items(state: WorkingState) -> list[Item]:
    """The items made of what the journal saw happen."""
    parts = (_todos, _plan, _relayed_questions, _side_effects, _running, _files, _checks)
    return [item for part in parts for item in part(state)]


def checkout_item(branch: str, worktree: str) -> Item:
    """Where the work is, for a host that does not say so after a compaction."""
    parts = (branch and f"branch {clip(branch, 100)}", worktree and f"worktree {worktree}")
    line = f"- Checked out: {', in the '.join(filter(None, parts))}"
    return Item("checkout", "file lists", _FILES, STATE + 19, [line])


def _todos(state: WorkingState) -> list[Item]:
    todos = [todo for todo in state.todos if todo.is_open]
    age = state.todos_age if todos else 0
    items, priority = [], STATE + (14 if age else 26)
    for number, todo in enumerate(todos):
        doubt = f" (not updated for {age} requests; may be done)" if age else ""
        lead = "- " + f"#{todo.number} " * bool(todo.number)
        lead += "(in progress) " * (todo.status == "in_progress")
        texts = [lead + clip(todo.text, length) + doubt for length in (400, 140)]
        items.append(Item(f"todo {number}", "todos", _OPEN, priority - number / 3, texts))
    return items


def _plan(state: WorkingState) -> list[Item]:
    if not (plan := state.plan) or plan in state.request:
        return []
    lead = f"- The plan that the user accepted earlier (it may be done) [{short(plan.id)}]: "
    texts = [lead + clip(plan.text, length) for length in (3000, 1000, 300)]
    item = Item(plan.id, "plans", _OPEN, STATE + 25, texts, growth=[STATE + 9, STATE + 3])
    return [item.of(plan.text, 3000)]


def _relayed_questions(state: WorkingState) -> list[Item]:
    items = []
    for call in state.relayed_questions[-_MOST_RELAYED:]:
        asked = " ".join(f"{n}. {clip(text, 120)}" for n, text in enumerate(call.data["asked"], 1))
        lead = f"- Asked: {clip(asked, 500)}\n  {call.data['server']} returned [{short(call.id)}]: "
        texts = [lead + clip(call.output, length) for length in (1000, 300)]
        is_current = bool(state.request) and call.position > state.request[0].position
        items.append(Item(call.id, "actions", _ASKED, STATE + (24 if is_current else 11), texts))
    return items


def _side_effects(state: WorkingState) -> list[Item]:
    groups: dict[str, dict[str, SideEffect]] = {}
    for number, effect in enumerate(state.side_effects):
        # Two commits with one message are two commits.
        key = effect.reference or (str(number) if effect.name == "git commit" else effect.about)
        groups.setdefault(effect.name, {})[key] = effect
    items = []
    for number, (name, group) in enumerate(groups.items()):
        effects = list(group.values())
        forms = ((len(effects), _MOST_DESCRIBED), (len(effects), 2), (len(effects), 0), (12, 0))
        texts = [_effect_line(name, effects, *form) for form in forms]
        growth = [STATE + 20] * (len(effects) > 12) + [STATE + 8, STATE + 2]
        priority = STATE + 22 + number / (len(groups) + 1)
        items.append(Item(f"deeds {name}", "actions", _DONE, priority, texts, growth=growth))
    return items


def _effect_line(name: str, effects: list[SideEffect], listed: int, described: int) -> str:
    parts = [f"{len(effects) - listed} earlier"] if len(effects) > listed else []
    for age, effect in reversed(list(enumerate(reversed(effects[-listed:])))):
        about = clip(effect.about, 60) if age < described or not effect.reference else ""
        parts.append(" ".join(filter(None, (effect.reference, about and f"({about})"))))
    return f"- {name}: {', '.join(parts)}".rstrip(": ")


def _running(state: WorkingState) -> list[Item]:
    items = []
    for call in list({call.text: call for call in state.running}.values())[-_MOST_RUNNING:]:
        what = (
            f"`{clip('; '.join(detached_in(call.text)) or call.text, 120)}`{_folder(state, call)}"
        )
        what = f"Subagent: {clip(call.text, 80)}" if call.action == kinds.DELEGATE else what
        line = f"- {what} [{short(call.id)}]"
        items.append(Item(f"{call.id} running", "actions", _RUNNING, STATE + 21, [line]))
    return items


def _folder(state: WorkingState, call: Event) -> str:
    folder = call.data.get("cwd", "")
    if folder in ("", ".", state.thread.root) or re.match(r"cd +[\"']?[/~$]", call.text):
        return ""
    return f" {'from' if call.text.startswith('cd ') else 'in'} {state.relative(folder)}"


def _files(state: WorkingState) -> list[Item]:
    items = []
    if edited := state.edited_files:
        texts = [_file_line("Edited", edited, most) for most in (200, 100, 40, 12)]
        growth = [STATE + 18, STATE + 15, STATE + 7]
        items.append(Item("edited", "file lists", _FILES, STATE + 19, texts, growth=growth))
    if read := state.read_files:
        texts = [_file_line("Read", read, most) for most in (50, 20, 8)]
        growth = [STATE + 9, STATE + 5]
        items.append(Item("read", "file lists", _FILES, STATE + 16, texts, growth=growth))
    if drafts := state.plan_files:
        texts = [_file_line("Your plan files", drafts, 5)]
        items.append(Item("drafts", "file lists", _FILES, STATE + 19, texts))
    return items


def _file_line(label: str, paths: list[str], most: int) -> str:
    folders: dict[str, list[str]] = {}
    for path in paths[:most]:
        cut = max(path.rfind("/"), path.rfind("\\")) + 1
        folders.setdefault(path[:cut], []).append(path[cut:])
    parts = [
        f"{folder}{{{', '.join(names)}}}" if folder and names[1:] else folder + ", ".join(names)
        for folder, names in folders.items()
    ]
    parts += [f"and {len(paths) - most} more"] if len(paths) > most else []
    return f"- {label}, latest first: {', '.join(parts)}"


def _checks(state: WorkingState) -> list[Item]:
    items = []
    for call in state.checks:
        outcome = verdict(call)
        result = _VERDICTS[outcome]
        if outcome == FAILED and call.data.get("checks", 1) > 1:
            result = "had a step that FAILED"
        if outcome == FAILED and (line := diagnostic_line(call)):
            is_unsure = is_test_run(call) and "|" in call.text and not names_failure(line)
            result += "; its filtered output has" if is_unsure else " with"
            result += f" “{clip(line, 160)}”"
        result += "; files were edited after it" * state.edited_after(call)
        what = f"`{clip(call.text, _LONGEST_COMMAND)}`{_folder(state, call)}"
        if len(call.text) > _LONGEST_COMMAND:  # its start may not show the check
            what = (
                f"`{clip(rerun_command(call, state.thread.root) or call.text, _LONGEST_COMMAND)}`"
            )
        line = f"- {what} {result} [{short(call.id)}]"
        items.append(Item(call.id, "test results", _CHECKS, STATE + 18, [line]))
    is_unchecked = not state.checks and not any(map(is_check, state.running))
    if is_unchecked and (state.edited_files or _speaks_of_tests(state)):
        items.append(Item("no check", "test results", _CHECKS, STATE + 18, [_NO_CHECK]))
    for failure in state.failures[-4:]:
        call = failure.call
        is_command = call.action in (kinds.SHELL, kinds.OUTWARD) and "server" not in call.data
        what = f"`{clip(call.text, 80)}`" if is_command else call.data.get("tool", "")
        times = f" {failure.count} times" if failure.count > 1 else ""
        doubt = "; later steps may have got past it" * failure.has_moved_on
        line = f"- {what} failed{times}: “{clip(failure.message, 160)}”{doubt} [{short(call.id)}]"
        items.append(Item(call.id, "failures", _CHECKS, STATE + 17, [line]))
    return items


def _speaks_of_tests(state: WorkingState) -> bool:
    return any("test" in answer.text.lower() for answer in state.thread.latest(kinds.ANSWER, 5))
