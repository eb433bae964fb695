"""The files that a shell command plainly writes: a best effort that prefers to miss than to err."""

import os
import re

from holdover.text.shell import Command, read_commands, resolve

_WRITE_ALL = {"rm", "rmdir", "unlink", "touch", "tee", "mv"}
_WRITE_LAST = {"cp", "ln"}
_REDIRECTS = {">", ">>", ">|", "&>", "&>>"}


def shell_writes(script: str, cwd: str) -> list[tuple[str, str]]:
    """Each written path, with the text that goes into it where the command shows that."""
    words = re.split(r"\W", re.sub(r"""['"\\]""", "", script))
    if ">" not in script and {*_WRITE_ALL, *_WRITE_LAST, "sed"}.isdisjoint(words):
        return []  # spares a cold hook the grammar's import
    writes = [
        (resolve(command.folder, path), _written_text(command))
        for command in read_commands(script, cwd) or ()
        for path in _written_paths(command)
    ]
    return [write for write in dict.fromkeys(writes) if not re.search(r"[$`]|\{}|[<>]\(", write[0])]


def _written_text(command: Command) -> str:
    if command.program in ("echo", "printf"):
        return " ".join(command.arguments)
    given = (text for operator, text in command.redirects if operator.startswith("<<"))
    return "".join(given) if command.program in ("cat", "tee") else ""


def _written_paths(command: Command) -> list[str]:
    paths = [
        to for operator, to in command.redirects if operator.lstrip("0123456789") in _REDIRECTS
    ]
    is_git = command.words[:2] in (["git", "rm"], ["git", "mv"])
    program, *arguments = command.words[is_git:]
    return paths + _written_operands(program, arguments, command.folder)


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
