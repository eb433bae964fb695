"""Read a failed command: its error line, the commands that may be at fault, and a signature."""

import re
from itertools import pairwise

from holdover.journal.commands import FILE_READERS, checks_in
from holdover.journal.events import Event
from holdover.journal.excerpts import WITHHELD
from holdover.journal.test_results import is_diagnostic
from holdover.store.ids import stable_id
from holdover.text.shell import SHELLS, Command, program_name, read_commands

# How programs say that they were called wrongly, or that something they need is not there.
_CANNOT_RUN = (
    r"not found|no such|no \w+ (?:found|named)|(?:unknown|unrecogni[sz]ed|illegal|invalid|bad"
    r"|unexpected|unsupported) (?:\w+ )?(?:flag|option|argument|(?:sub)?command|field|choice)"
    r"|(?:cannot|can't|could not|couldn't|unable to|failed to) (?:find|locate|resolve|connect|load)"
    r"|not (?:installed|recogni[sz]ed|set|running|permitted|trusted)|permission denied"
    r"|connection refused|already in use|missing (?:script|required)|no rule to make"
)
_SERVER_FAULT = r"(?i)internal server error|service unavailable|bad gateway|gateway time-?out"
_ERROR = r"^\W*(?:[\w.-]+:? ){0,2}\w*(?:error|fatal|exception|err!)(?:\[\w+\])?[: ]"
_ASIDE = r"\W*(?:exit code|hint|warn|note|usage|traceback|at |file \"|$)|[$>+] "
_TEST_RESULT = r"(?i)^\W*(?:not ok|fail(?:ed)?\b|pass(?:ed)?\b|assert)|AssertionError|[✓✔✗✖×●]"
_SHELL_PREFIX = r"^(?:\(eval\)|\S*\b(?:ba|z|da)?sh):(?: ?(?:eval:|-c:|\w+:\d+:|line \d+:|\d+:))* ?"
_QUOTES = "'\"`‘’“”"
_SHORT_OUTPUT = 12  # lines; a longer one is a report, in which `error` may be anybody's
_LONGEST_LINE = 300
_SUBCOMMANDS = 2  # arguments that may say what a program is to do, rather than to what

LOOKERS = FILE_READERS | {
    *("ls", "pwd", "echo", "printf", "grep", "rg", "find", "fd", "which", "wc", "sort", "uniq"),
    *("cut", "tr", "tee", "jq", "file", "stat", "tree", "diff", "du", "ps", "lsof", "env", "cd"),
    *("sleep", "true", "test", "[", "[[", "date", "command", "printenv", "export", "set"),
}
_LOOKING_VERBS = {
    *("status", "log", "diff", "show", "list", "ls", "view", "branch", "remote", "rev-parse"),
    *("ls-files", "grep", "blame", "info", "ps", "logs", "help", "--help", "version", "--version"),
}


class Failure:
    """`suspects` are the commands that may have failed, the likeliest first."""

    def __init__(self, commands: list[Command], error: str, output: str, *, is_check: bool) -> None:
        self.commands, self.output, self.is_check = commands, output, is_check
        self.error = re.sub(_SHELL_PREFIX, "", error)
        self.is_shells = self.error != error
        self.subjects = _subjects(self.error)
        speaker = self.error.partition(":")[0]
        speakers = [command for command in commands if command.program == speaker]
        named = [command for command in speakers or commands if self.named_in(command)]
        named.sort(key=only_looks)
        acting = [command for command in commands if not only_looks(command)]
        others = [command for command in commands if command.program not in LOOKERS]
        self.suspects = named or speakers or acting or others or commands

    def named_in(self, command: Command) -> list[str]:
        """What the error complains of in a command."""
        text = " ".join([*words_of(command), command.source])
        return [subject for subject in self.subjects if has_word(text, subject)]

    def signature(self, command: Command) -> str:
        """An id that stays the same when only paths, numbers and operands differ."""
        operands = {
            word
            for previous, word in pairwise(command.arguments[_SUBCOMMANDS - 1 :])
            if not word.startswith("-") and not previous.startswith("--")
        }
        words = []
        for word in self.error.split():
            bare = word.strip(_QUOTES + ":,.()")
            is_program = program_name(bare) == command.program or bare.startswith(("-", "@"))
            varies = bare in operands or re.search(r"[/\\*]|\w\.\w|^\d|\d\d", bare)
            words.append(bare.rpartition("/")[2] if is_program else "_" if varies else bare)
        program = "" if self.is_shells else program_name(words_of(command, variables=False)[0])
        return stable_id("pitfall", program, " ".join(words).lower())

    def is_a_miss(self, command: Command) -> bool:
        """Whether it only looked for a file that is not there, which is how one finds out."""
        is_usage = any(subject.startswith("-") for subject in self.subjects)
        return command.program in LOOKERS and not (self.is_shells or is_usage)


def read_failure(call: Event) -> Failure | None:
    """How a shell call failed; None for a red check, a server's fault, or if no line says why."""
    if not call.output or _never_ran(call) or re.search(_SERVER_FAULT, call.output):
        return None
    commands, is_check = commands_in(call.text), bool(checks_in(call.text))
    error = _error_line(call, is_check=is_check) if commands else ""
    return Failure(commands, error, call.output, is_check=is_check) if error else None


def has_word(text: str, word: str) -> bool:
    """Whether a text holds a word or flag, and not only a longer one."""
    return word in text and bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))


def commands_in(script: str) -> list[Command]:
    """The commands of a script that run a program."""
    return [command for command in read_commands(script) or () if command.program]


def words_of(command: Command, *, variables: bool = True) -> list[str]:
    """A command with its wrappers, and its program as it was spelled."""
    spelled = (word for word in command.source.split() if program_name(word) == command.program)
    prefix = [word for word in command.prefix if variables or "=" not in word]
    return [*prefix, next(spelled, command.program), *command.arguments]


def only_looks(command: Command) -> bool:
    """Whether a command leaves everything as it is."""
    verbs = [word for word in command.arguments if "/" not in word and word != "-C"]
    return command.program in LOOKERS or not _LOOKING_VERBS.isdisjoint(verbs[:_SUBCOMMANDS])


def _never_ran(call: Event) -> bool:
    """A host that stops a call answers in a tag, or names its tool. No way round that is taught."""
    tool, opening = call.data.get("tool", ""), call.output.partition("\n")[0]
    names_tool = tool not in ("", *SHELLS) and has_word(opening, tool)
    return names_tool or opening.startswith(("<", WITHHELD))


def _error_line(call: Event, *, is_check: bool) -> str:
    """The line that says why a command could not do its work, or ''."""
    lines = [line.strip()[:_LONGEST_LINE] for line in dict.fromkeys(call.output.splitlines())]
    lines = [line for line in lines if not re.match(_ASIDE, line.lower())]
    if (result := next(filter(_is_result, lines), None)) is not None:
        lines, is_check = lines[: lines.index(result)], True
    lines = [
        f"{line} {following}".strip() if line.endswith(":") else line
        for line, following in pairwise([*lines, ""])
    ]

    def names_a_word(line: str) -> bool:
        return any(has_word(call.text, subject) for subject in _subjects(line))

    found = [line for line in lines if re.search(_CANNOT_RUN, line.lower())][:_SHORT_OUTPUT]
    if not (found or is_check):
        is_short = len(lines) <= _SHORT_OUTPUT
        found = [
            line for line in (lines if is_short else lines[-2:]) if re.search(_ERROR, line.lower())
        ]
    if not (found or is_check) and 0 < len(lines) <= _SHORT_OUTPUT:
        is_alone = len(lines) == len(commands_in(call.text)) == 1
        found = lines[:1] if is_alone or names_a_word(lines[0]) else []
    # An earlier command of the script may have printed anything, at any length.
    return max(
        found, key=lambda line: (names_a_word(line), len(line) < _LONGEST_LINE / 2), default=""
    )


def _is_result(line: str) -> bool:
    """Whether a line is a test's, compiler's or linter's finding about the code."""
    return bool(re.search(_TEST_RESULT, line)) or is_diagnostic(line.rpartition("] ")[2])


def _subjects(error: str) -> list[str]:
    """What an error is about: its flags, its quoted words, and a word that stands alone."""
    error = re.sub(r"(option) -- '?(\w)\b'?", r"\1 -\2", error)  # as getopt puts it
    quoted = re.findall(rf"(?<!\w)[{_QUOTES}]([^\s{_QUOTES}]+)[{_QUOTES}]", error)
    flags = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", error)
    alone = [part for part in error.split(": ") if part and " " not in part]
    return [word for word in flags + quoted + alone if not re.search(_ERROR, f"{word.lower()}:")]
