"""What the journal keeps of a tool call and of its result."""

from holdover.journal import events as kinds
from holdover.journal.commands import (
    checks_in,
    detached_in,
    has_side_effect,
    runs_tests,
    side_effects_in,
)
from holdover.journal.events import Event
from holdover.journal.excerpts import (
    WITHHELD,
    excerpt,
    names_secret_file,
    secret_files_in,
    within_reach,
    without_colours,
)
from holdover.journal.redaction import redact_all, redact_bounded
from holdover.journal.side_effects import achieved, created
from holdover.journal.test_results import FAILED, judge, telling_line
from holdover.text.shell import Command, read_commands

_LONGEST_INPUT = 4_000
_LONGEST_PARSED = 50_000
_LONGEST_CHANGE = 600
_LONGEST_PROSE = 20_000  # a plan, a subagent's findings, a script of many side effects
# Programs whose arguments can be a file's new content.
_EDITORS = (
    *("sed", "gsed", "sd", "awk", "perl", "ed", "python", "node", "ruby", "php", "dotenv"),
    *("set-content", "add-content"),
)
_WITHOUT_OUTPUT = (kinds.READ, kinds.EDIT, kinds.DRAFT, kinds.TODO)


def prepare_call(call: Event) -> None:
    """Settle a call's action, and cut its input down to what may be stored."""
    if len(call.text) > _LONGEST_PARSED:
        call.text = excerpt(call.text, _LONGEST_PARSED)
    if call.action == kinds.SHELL:
        if checks := checks_in(call.text):
            call.action = kinds.CHECK
            call.data |= {"checks": len(checks), "tests": any(map(runs_tests, checks))}
        if side_effects_in(call.text):
            call.action = kinds.OUTWARD
        if detached_in(call.text):
            call.data["detached"] = True
    elif call.action == kinds.MCP and has_side_effect(call.data):
        call.action = kinds.OUTWARD
    change = "\n".join(edit["new"] for edit in call.data.pop("edits", ()))
    if not withhold_secret_file(call) and change:
        call.data["change"] = excerpt(change, _LONGEST_CHANGE)
    limit = _LONGEST_PROSE if call.action in (kinds.PLAN, kinds.OUTWARD) else _LONGEST_INPUT
    if len(call.text) > limit:
        call.text = excerpt(call.text, limit)


def withhold_secret_file(call: Event) -> bool:
    """If a call names a secret file, take out of it what may be that file's content."""
    if call.action == kinds.PLAN or not names_secret_file(" ".join([call.text, *call.paths])):
        return False
    call.data["secret"] = True
    call.data.pop("change", None)
    if "server" in call.data or call.text.startswith("{"):
        call.text = " ".join([*secret_files_in(call.text), WITHHELD])
    elif call.action in (kinds.SHELL, kinds.CHECK, kinds.OUTWARD):
        call.text = _without_written_text(call.text)
    if call.output and call.action != kinds.DELEGATE:
        call.output = _output_beside_secret_file(call, call.output)
    return True


def complete_call(call: Event, result: Event) -> None:
    """Give a call its status, what its whole output proves, and an excerpt of that output.

    A background call is completed again when it ends, and all of this is then replaced.
    """
    call.status = result.status or kinds.OK
    call.data |= redact_all(result.data)
    result.text = within_reach(result.text)
    if "checks" in call.data:
        call.data["verdict"] = judge(call, without_colours(result.text))
    if call.action == kinds.OUTWARD:
        call.data["deeds"] = redact_all(achieved(call, without_colours(result.text)))
    elif _may_create(call) and (made := created(call.text, without_colours(result.text))):
        call.data["deeds"] = redact_all(made)
    if call.action == kinds.DELEGATE:
        call.output = excerpt(result.text, _LONGEST_PROSE)
    elif call.data.get("secret"):
        call.output = _output_beside_secret_file(call, result.text)
    elif call.status == kinds.FAILED or call.action not in _WITHOUT_OUTPUT:
        call.output = excerpt(result.text)  # a file's content is in the file
        if call.data.get("verdict") == FAILED:
            call.output = _with_failure(call.output, result.text)


def _may_create(call: Event) -> bool:
    has_ended = call.status == kinds.OK and not call.data.get("background")
    return call.action == kinds.SHELL and has_ended and not call.data.get("secret")


def _with_failure(kept: str, output: str) -> str:
    """An excerpt that names the failing test, also where that is in the middle of a long run."""
    if len(output) <= len(kept):
        return kept
    line = telling_line(redact_bounded(without_colours(output)))
    return kept if line in kept else excerpt(f"{line}\n{output}")


def _output_beside_secret_file(call: Event, output: str) -> str:
    """A push or a commit keeps its output, unless one of its commands may print the file."""
    if call.action != kinds.OUTWARD or "server" in call.data:
        return WITHHELD
    naming = [one for one in read_commands(call.text) or () if names_secret_file(one.source)]
    return excerpt(output) if naming and all(map(_only_mentions, naming)) else WITHHELD


def _only_mentions(command: Command) -> bool:
    if command.program == "cat":  # of a message, in a here-document
        return not command.arguments and all("<<" in sign for sign, _ in command.redirects)
    is_quiet_git = command.words[:2] in (["git", "add"], ["git", "commit"], ["git", "rm"])
    return is_quiet_git or command.program == "gh"


def _without_written_text(script: str) -> str:
    """A command that may write a secret file, without the text that it writes."""
    commands = read_commands(script)
    if commands is None:
        return WITHHELD
    if not any(_may_write(command, script) for command in commands):
        return script
    kept = []
    for command in commands:
        words = [word for word in command.words if "$(" not in word and "`" not in word]
        files = [to for operator, to in command.redirects if "<<" not in operator]
        if _may_write(command, script):
            words = [command.program, "…", *secret_files_in(" ".join(words))]
        kept.append(" ".join([*words, *filter(names_secret_file, files)]).strip())
    return "; ".join(kept)


def _may_write(command: Command, script: str) -> bool:
    if command.program in ("echo", "printf", "cat", "tee"):
        return ">" in script or "<<" in script or "tee " in script or "sponge " in script
    if command.program.lower() not in _EDITORS:
        return False
    has_input = any("<<" in operator for operator, _ in command.redirects)
    is_inline = any(word in ("-c", "-e", "-p", "-r", "set") for word in command.arguments)
    is_script = command.program in ("python", "node", "ruby", "php", "dotenv")
    return has_input or (names_secret_file(command.source) and (is_inline or not is_script))
