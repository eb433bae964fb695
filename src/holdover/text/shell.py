"""The files that a shell command plainly writes: a best effort that prefers to miss than to err."""

from __future__ import annotations

import os
import re

_WRITE_ALL = {"rm", "rmdir", "unlink", "touch", "tee", "mv"}
_WRITE_LAST = {"cp", "ln"}
_WRAPPERS = {"sudo", "command", "env", "time", "git", "then", "do", "else", "{"}
_REDIRECTS = {">", ">>", ">|", "&>", "&>>"}
_HERE_DOCUMENT = r"(?<!<)<<-?[ \t]*['\"\\]?(\w+)['\"]?([^\n]*)\n((?s:.*?))(?:^\t*\1$|\Z)"
_TOKEN = r"""#.*|\d?(?:&>>?|[<>]&|>[>|]?|<+)|[;&|()\n]|(?:[^\s;&|()<>'"\\]|\\(?s:.)|'[^']*'|"(?:[^"\\]|\\(?s:.))*+")++"""  # noqa: E501
_MAX_LENGTH = 200_000


def shell_writes(command: str, cwd: str) -> list[tuple[str, str]]:
    """Each written path, with the text that goes into it where the command shows that."""
    if len(command) > _MAX_LENGTH:
        return []
    command, documents = _without_here_documents(command.replace("\\\n", " "))
    if "((" in command:  # arithmetic, where `>` compares
        command = re.sub(r"\(\([^()]*\)\)", "0", command)
    writes: list[tuple[str, str]] = []
    folders = [cwd]
    words: list[str] = []
    for token in [*re.findall(_TOKEN, command), ";"]:
        if token.startswith("#"):
            continue
        if token not in (";", "&", "|", "(", ")", "\n"):
            words.append(token)
            continue
        text = documents.pop(0) if "<<" in words and documents else ""
        writes += _run(words, text, folders)
        words = []
        if token == "(":
            folders.append(folders[-1])
        elif token == ")" and len(folders) > 1:
            folders.pop()
    return [(path, text) for path, text in writes if "$" not in path and "`" not in path]


def _without_here_documents(command: str) -> tuple[str, list[str]]:
    if "<<" not in command:
        return command, []
    pattern = re.compile(_HERE_DOCUMENT, re.MULTILINE)
    return pattern.sub(r" << - \2", command), [match[3] for match in pattern.finditer(command)]


def _run(words: list[str], text: str, folders: list[str]) -> list[tuple[str, str]]:
    """What one simple command writes. `cd` changes the last of the folders."""
    arguments, paths = _split_redirects(words)
    while arguments and (arguments[0] in _WRAPPERS or "=" in arguments[0]):
        del arguments[0]
    program, *rest = arguments or [""]
    if program in ("cd", "pushd", "popd"):
        # A `$` marks a folder that is not known, and so every path in it.
        folder = rest[0] if rest and rest[0] != "-" else "$"
        folders[-1] = os.path.join(folders[-1], os.path.expanduser(folder))
    elif program in ("echo", "printf"):
        text = " ".join(rest)
    elif program not in ("cat", "tee"):
        text = ""
    if "[[" not in arguments:
        paths += _written_operands(os.path.basename(program), rest, folders[-1])
        return [(os.path.join(folders[-1], os.path.expanduser(path)), text) for path in paths]
    return []


def _split_redirects(words: list[str]) -> tuple[list[str], list[str]]:
    arguments, paths = [], []
    remaining = iter(words)
    for word in remaining:
        operator = word.lstrip("0123456789")
        if operator in _REDIRECTS:
            paths.append(_unquoted(next(remaining, "$")))
        elif operator.startswith(("<", ">")):
            next(remaining, "")
        else:
            arguments.append(_unquoted(word))
    return arguments, paths


def _written_operands(program: str, arguments: list[str], folder: str) -> list[str]:
    operands = [argument for argument in arguments if argument and not argument.startswith("-")]
    if program == "sed" and any(a.startswith(("-i", "--in-place", "-Ei")) for a in arguments):
        return [name for name in operands[1:] if _may_be_files(os.path.join(folder, name))]
    if "--cached" in arguments or "-t" in arguments:
        return []
    if program in (*_WRITE_LAST, "mv") and len(operands) > 1:
        *sources, last = operands
        is_folder = os.path.isdir(os.path.join(folder, last))
        made = [os.path.join(last, os.path.basename(name)) for name in sources]
        return (made if is_folder else [last]) + (sources if program == "mv" else [])
    return operands if program in _WRITE_ALL else []


def _may_be_files(path: str) -> bool:
    """Tells sed's files from its further scripts."""
    return os.path.isfile(path) or ("*" in path and os.path.isdir(os.path.dirname(path)))


def _unquoted(word: str) -> str:
    return word.replace("'", "").replace('"', "").replace("\\ ", " ")
