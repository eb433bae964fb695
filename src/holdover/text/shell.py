"""Read a shell script as the commands that it would run.

Every branch counts as taken. `$PWD` and the variable of a loop over a plain list are filled in.
Other expansions stay as written, so a `$` marks a word or a folder that is not known.
"""

import os
import re
from functools import lru_cache
from itertools import islice, pairwise
from time import thread_time
from typing import NamedTuple

from holdover.text.shell_tokens import Token, tokenize

MAX_LENGTH, MAX_TOKENS, MAX_DEPTH, MAX_CPU_SECONDS = 200_000, 20_000, 16, 0.3
_LONGEST_VALUE = 1_000
SHELLS = ("sh", "bash", "zsh", "dash")
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "esac", "!", "{", "}"}
_ASKS_ROOT = r"\(git rev-parse --show-toplevel\)"
_RUN_OPTIONS = (
    "--with --extra --group --project --directory --package --python -p -C -w --filter --prefix"
    " --cwd --dir --workspace"
)
_FOLDER_OPTIONS = ("-C", "-D", "--directory", "--chdir", "--dir")
# Programs that run the rest of their arguments, each with its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("sudo", "doas"), "-u -g -D --user --group"),
    **dict.fromkeys(("stdbuf", "ionice", "watch"), "-i -o -e -c -n"),
    **dict.fromkeys(("setsid", "builtin", "caffeinate", "unbuffer", "corepack"), "-t"),
    "env": "-u -C --unset --chdir",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -a -J -s",
    **dict.fromkeys(("time", "nice", "command", "exec", "nohup", "xvfb-run", "rtk"), "-f -o"),
    **dict.fromkeys(
        (
            *("npx", "bunx", "uvx", "python -m", "bundle exec", "pnpm exec", "npm exec"),
            *("mise exec", "uv run", "poetry run", "pipenv run", "pdm run", "hatch run"),
            *("pixi run", "coverage run", "pnpm dlx", "yarn dlx", "yarn exec"),
        ),
        _RUN_OPTIONS,
    ),
}


class Redirect(NamedTuple):
    """Such as `2>` and a file. The target of `<<` is the here-document's text."""

    operator: str
    target: str


class Command(NamedTuple):
    """One program's run. Redirections of a whole group are a command without a program."""

    program: str  # without its folder
    arguments: tuple[str, ...]
    folder: str
    redirects: tuple[Redirect, ...]
    prefix: tuple[str, ...]  # the assignments and wrappers before the program
    source: str
    separator: str  # the operator right after it, such as `&&`, `|` or `)`

    @property
    def words(self) -> list[str]:
        """The program and its arguments."""
        return [self.program, *self.arguments]


@lru_cache(maxsize=1024)  # several features read the same calls of a session
def read_commands(
    script: str, cwd: str = "$PWD", *, assignments: bool = False
) -> tuple[Command, ...] | None:
    """The commands in order, or None if the script is past one of the `MAX_` limits.

    `assignments` also fills in `$HOME` and the variables that the script sets. The words must not
    be stored then: a secret that is parted from its variable's name would escape redaction.
    """
    if len(script) > MAX_LENGTH:
        return None
    reader = _Reader(assignments)
    try:
        reader.read(script.removeprefix("\ufeff").replace("\r\n", "\n"), cwd, ())
    except ValueError:
        return None
    return tuple(command for _, command in reader.found)


def program_name(word: str) -> str:
    """`/usr/bin/python3.12` is `python`, and `prisma@latest` is `prisma`."""
    name = word.rpartition("/")[2].removesuffix(".exe").partition("@")[0] or word
    return "python" if name.rstrip("0123456789.") in ("python", "py") else name


def is_wrapper(word: str) -> bool:
    """Whether a word of a command's prefix names a program, and is no option or assignment."""
    name = program_name(word)
    return name in (*SHELLS, "eval") or any(key.split()[0] == name for key in _WRAPPERS)


def resolve(folder: str, path: str) -> str:
    """A path as seen from a command's folder."""
    return path if path[:1] == "$" else os.path.join(folder, os.path.expanduser(path))


class _Reader:
    def __init__(self, assignments: bool) -> None:
        # By place in the script, so that a loop repeats only what differs from round to round.
        self.found: dict[tuple[tuple[int, ...], Command], None] = {}
        self.assignments = assignments
        self.variables = {"HOME": os.path.expanduser("~")} if assignments else {}
        self.deadline = 0.0

    def read(
        self, script: str, folder: str, place: tuple[int, ...], prefix: tuple[str, ...] = ()
    ) -> None:
        self.deadline = self.deadline or thread_time() + MAX_CPU_SECONDS
        tokens = list(islice(tokenize(script, self.deadline), MAX_TOKENS + 1))
        if len(tokens) > MAX_TOKENS:
            raise ValueError("past a limit")
        statements = _statements(tokens)
        folders = [folder]
        left: list[str] = []  # the folders that `pushd` has left
        previous = "$OLDPWD"
        loops: list[tuple[int, str, list[str]]] = []
        at = 0
        while at < len(statements):
            if len(place) > MAX_DEPTH or thread_time() > self.deadline:
                raise ValueError("past a limit")
            statement, here, at = statements[at], (*place, at), at + 1
            for token in statement.tokens:
                for inner in token.scripts:
                    self.read(inner, folders[-1], here)
            self.variables["PWD"] = folders[-1]
            words = [field for word in statement.words for field in self._fields(word)]
            while words and (words[0] in _KEYWORDS or words[:2] == ["time", "{"]):
                loops += [(at, "", [])] if words.pop(0) in ("while", "until") else []
            if words[:1] in (["for"], ["select"]):
                is_plain = not any("$" in word or "`" in word for word in words)
                loops.append((at, "".join(words[1:2]), words[3:] if is_plain else []))
            if words[:1] in (["for"], ["select"], ["done"], ["case"]):
                if loops and words[0] != "case":
                    start, name, values = loops[-1]
                    self.variables.pop(name, "")
                    if values:
                        at, self.variables[name] = start, values.pop(0)
                    elif words[0] == "done":
                        loops.pop()
                words = []
            redirects = tuple(Redirect(op, self._unquoted(to)) for op, to in statement.redirects)
            tokens, separator = statement.tokens, statement.separator
            source = script[tokens[0].start : tokens[-1].end] if tokens else ""
            if self.assignments:
                self._assign(words)
            self._run(
                words, Command("", (), folders[-1], redirects, prefix, source, separator), here
            )
            if words[:1] in (["cd"], ["pushd"], ["popd"]) and separator not in ("|", "&"):
                paths = [word for word in words[1:] if word not in ("--", "-P", "-L")] or ["~"]
                goal = previous if paths[0] == "-" else resolve(folders[-1], paths[0])
                if words[0] == "popd":
                    goal = left.pop() if left else "$OLDPWD"
                left += folders[-1:] if words[0] == "pushd" else []
                previous, folders[-1] = folders[-1], goal
            if separator == "(":
                folders.append(folders[-1])
            elif separator == ")" and folders[1:]:
                folders.pop()

    def _run(self, words: list[str], base: Command, place: tuple[int, ...]) -> None:
        at, folder = _unwrap(words, base.folder)
        program, *arguments = words[at:] or [""]
        program, prefix = program_name(program), (*base.prefix, *words[:at])
        scripts = _after("-[a-z]*c[a-z]*", arguments) if program in SHELLS else []
        if program == "eval" or scripts:
            script = scripts[0] if scripts else " ".join(arguments)
            self.read(script, folder, place, (*prefix, program))
            program, arguments = "", []
        elif program in SHELLS and all(word[:1] == "-" and word != "-n" for word in arguments):
            self.read(self._input(base, place), folder, place, (*prefix, program))
        if program or base.redirects:
            command = Command(program, tuple(arguments), folder, base.redirects, prefix, *base[5:])
            self.found[place, command] = None
        if program == "git" and "rebase" in arguments:
            for script in _after("-x|--exec", arguments):
                self.read(script, folder, place, prefix)
        if program == "find" and "find" not in prefix:
            outer = base._replace(folder=folder, redirects=(), prefix=(*prefix, program))
            inner: list[str] = []
            for word in arguments:
                if inner and word in (";", "+"):
                    self._run(inner[1:], outer, place)
                    inner = []
                elif inner or word in ("-exec", "-execdir", "-ok"):
                    inner.append(word)

    def _input(self, command: Command, place: tuple[int, ...]) -> str:
        """The text that a here-document, or an `echo` or `cat` before it, gives a command."""
        before, feeder = next(reversed(self.found), ((), command))
        if before == (*place[:-1], place[-1] - 1) and feeder.separator == "|":
            if feeder.program in ("echo", "printf"):
                return " ".join(feeder.arguments)
            command = feeder if feeder.program == "cat" else command
        return "".join(text for operator, text in command.redirects if "<<" in operator)

    def _assign(self, words: list[str]) -> None:
        words = words[words[:1] in (["export"], ["local"], ["readonly"]) :]
        if all(map(_is_assignment, words)):
            for name, _, value in (word.partition("=") for word in words):
                self.variables.pop(name, "")
                if len(value) < _LONGEST_VALUE and not re.search(r"[$`(]", value):
                    self.variables[name] = value

    def _fields(self, word: list[Token]) -> list[str]:
        """A variable without quotes stands for as many words as its value has."""
        text = self._unquoted(word)
        is_variable = len(word) == 1 and word[0].text.strip("${}") in self.variables
        return text.split() if is_variable and text != word[0].text else [text]

    def _unquoted(self, word: list[Token]) -> str:
        return "".join(map(self._value, word))

    def _value(self, token: Token) -> str:
        kind, text = token.kind, token.text
        if kind in ("raw_string", "ansi_c_string"):
            inner = text[text.find("'") + 1 : -1]
            return inner if kind == "raw_string" else inner.replace("\\n", "\n")
        if kind in ("test", "heredoc_body"):
            return text[:2] if kind == "test" else text
        is_quoted = kind == "string" and text[0] == '"'
        text = text[1:-1] if is_quoted else text
        if "$" not in text and "\\" not in text:
            return text
        escaped = r'["$`\\]' if is_quoted else "."
        return re.sub(
            rf"\\\n|\\({escaped})|\$(\w+|{{\w+}}|\(pwd\)|{_ASKS_ROOT})", self._expand, text
        )

    def _expand(self, match: re.Match[str]) -> str:
        if not match[2]:
            return match[1] or ""
        if match[2].startswith("(git"):
            return (self.assignments and _git_root(self.variables["PWD"])) or match[0]
        return self.variables.get(match[2].strip("{}").replace("(pwd)", "PWD"), match[0])


class _Statement:
    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self.words: list[list[Token]] = []
        self.redirects: list[tuple[str, list[Token]]] = []
        self.separator = ""


def _statements(tokens: list[Token]) -> list[_Statement]:
    """Join pieces into words, and give each redirection its target."""
    bodies = iter([token for token in tokens if token.kind == "heredoc_body"])
    statements = [_Statement()]
    word: list[Token] = []
    operator = ""
    for token in tokens:
        statement = statements[-1]
        is_joined = bool(word) and word[-1].end == token.start
        if token.kind == "separator":
            statement.separator, operator = token.text, ""
            statements.append(_Statement())
            continue
        if token.kind in ("comment", "heredoc_body", "heredoc_end"):
            continue
        if token.text == "\\\n" and not is_joined:
            continue
        if token.kind == "heredoc_start" and (body := next(bodies, None)):
            statement.redirects.append(("<<", [body]))
            token, operator = token._replace(scripts=body.scripts), ""
        elif token.kind in ("redirect", "file_descriptor"):
            operator += token.text
        elif is_joined:
            word.append(token)
        elif operator:
            statement.redirects.append((operator, word := [token]))
            operator = ""
        else:
            statement.words.append(word := [token])
        statement.tokens.append(token)
    return statements


def _git_root(folder: str) -> str:
    """The top of the working tree that a folder is in; '' if that is not known."""
    folder = os.path.normpath(folder)
    while os.path.isabs(folder) and "$" not in folder and folder != os.path.dirname(folder):
        if os.path.exists(os.path.join(folder, ".git")):
            return folder
        folder = os.path.dirname(folder)
    return ""


def _after(option: str, words: list[str]) -> list[str]:
    """The word that follows each match of a pattern."""
    return [value for word, value in pairwise(words) if re.fullmatch(option, word)]


# These two see every command, and a regular expression would be compiled anew in each hook.
def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].removesuffix("+").isidentifier()


def _is_option_or_number(word: str) -> bool:
    return word.startswith("-") or word.rstrip("smhd").replace(".", "").isdecimal()


def _subcommand_at(words: list[str], at: int) -> int:
    """Where the subcommand of the runner at `at` is, as in `pnpm --filter web exec`."""
    at, valued = at + 1, _RUN_OPTIONS.split()
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in valued else 1
    return at


def _unwrap(words: list[str], folder: str) -> tuple[int, str]:
    """Where the program is among the words, and the folder that its wrappers give it."""
    at, last, options = 0, len(words), None
    while at < len(words):
        word, name = words[at], program_name(words[at])
        following = "".join(words[at + 1 : at + 2])
        second = _subcommand_at(words, at) if name in ("uv", "poetry", "npm", "pnpm") else at + 1
        pair = " ".join([name, *words[second : second + 1]])
        if pair in _WRAPPERS or (name in _WRAPPERS and pair.lower() != "command -v"):
            last, options = at, _WRAPPERS.get(pair, _WRAPPERS.get(name, "")).split()
            if pair in _WRAPPERS:
                for option, value in pairwise(words[at:second]):
                    folder = resolve(folder, value) if option in _FOLDER_OPTIONS else folder
                at = second
        elif options and word in options:
            folder = resolve(folder, following) if word in _FOLDER_OPTIONS else folder
            at += 1
        elif not (_is_assignment(word) or (options and _is_option_or_number(word))):
            return at, folder
        at += 1
    return last, folder  # a wrapper with nothing to run is the program
