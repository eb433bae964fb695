"""`forbid_run`: whether a program would run with some arguments, whatever options lie between."""

from collections.abc import Sequence

from holdover.constitution.pending_call import PendingCall
from holdover.text.shell import program_name
from holdover.text.shell_options import GIT_OPTIONS, invocations

# Any other option may have a value or not.
_VALUED = {"git": f"{GIT_OPTIONS} -m --message", "npm": "--prefix -w --workspace"}
_BARE = ("-s", "-q", "-g", "-y", "--silent", "--quiet", "--verbose", "--global", "--no-pager")
_NODE_SYNONYMS = {"i": "install", "--global": "-g", "--save-dev": "-D"}
_SYNONYMS = {
    "npm": {"add": "install", "rm": "uninstall", "run-script": "run", "t": "test"} | _NODE_SYNONYMS,
    **dict.fromkeys(("pnpm", "bun"), _NODE_SYNONYMS),
    "docker": {"--volumes": "-v", "--all": "-a"},
    "docker-compose": {"--volumes": "-v"},
    "pip": {"--upgrade": "-U", "--editable": "-e", "--requirement": "-r"},
    "rm": {"-R": "-r", "--recursive": "-r", "--force": "-f"},
    "git": {"--force": "-f", "--all": "-A"},
}
_LONGEST_BUNDLE = 5  # with its dash; a longer one is a name, as in `find -delete`


def forbidden_run(forbidden: list[str], call: PendingCall) -> bool:
    """Whether the call runs the program `forbidden[0]` with the arguments that follow it."""
    name = _program(forbidden[0])
    return _is_mentioned(name, forbidden[1:], call) and any(
        _program(program) == name and _has_arguments(name, words, forbidden[1:])
        for command in call.commands
        for program, words in invocations(command)
    )


def _is_mentioned(program: str, wanted: Sequence[str], call: PendingCall) -> bool:
    """A look at the text, which spares most commands the parse."""
    if not call.mentions("py" if program == "python" else program.lower()):
        return False
    synonyms = _SYNONYMS.get(program, {})
    return all(
        call.mentions(word.lower(), *(other for other in synonyms if synonyms[other] == word))
        for word in _spelled_out(program, wanted)
        if word[:1] != "-" and "/" not in word  # which a bundle or `$PWD` may hide
    )


def _program(word: str) -> str:
    name = program_name(word)
    return "pip" if name.rstrip("0123456789.") == "pip" else name


def _has_arguments(program: str, given: Sequence[str], wanted: Sequence[str]) -> bool:
    """The wanted options may be anywhere. The operands must come first among the operands."""
    given, wanted = _spelled_out(program, given), _spelled_out(program, wanted)
    options = {word for word in wanted if word.startswith("-")}
    operands = [word for word in wanted if word not in options]
    valued = set(_VALUED.get(program, "").split()) - options
    seen, before = set(), ""
    for word in given:
        if before in valued:
            word = ""
        elif word.startswith("-"):
            seen.add(word)
        elif operands and word == operands[0]:
            del operands[0]
        elif operands and (not before.startswith("-") or before in _BARE):
            return False
        before = word
    return not operands and options <= seen and "--help" not in seen - options


def _spelled_out(program: str, words: Sequence[str]) -> list[str]:
    """Bundled flags and `--name=value` taken apart, and each word in one of its spellings."""
    parts: list[str] = []
    for word in words:
        if word.startswith("--"):
            parts += word.split("=", 1)
        elif word[:1] == "-" and word[1:].isalpha() and len(word) <= _LONGEST_BUNDLE:
            parts += [f"-{letter}" for letter in word[1:]]
        else:
            parts.append(word.removeprefix("./").rstrip("/") or word)
    synonyms = _SYNONYMS.get(program, {})
    return [synonyms.get(part, part) for part in parts]
