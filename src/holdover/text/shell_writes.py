"""The files that shell commands plainly write: a best effort that prefers to miss than to err."""

import os
import re
from collections.abc import Iterator, Sequence

from holdover.text.patches import Changes, openai_patch, unified_diff
from holdover.text.shell import Command, resolve
from holdover.text.shell_options import Arguments, GitCommand, run_by_name

_REDIRECTS = {">", ">>", ">|", "&>", "&>>", ">&"}
_DIGITS = "0123456789"
_LONGEST_PATCH = 1_000_000
# Programs that write each operand, with their options that take a value.
_WRITE_ALL = {
    "touch": "-r -d -t",
    "truncate": "-s -r --size --reference",
    "shred": "-n -s",
    **dict.fromkeys(("rmdir", "unlink", "tee", "sponge", "dos2unix", "unix2dos", "ed"), ""),
    **dict.fromkeys(("ex", "vi", "vim", "nvim"), "-c -u -S --cmd"),
}
_REMOVERS = ("rm", "trash", "rimraf")
_COPIERS = {
    **dict.fromkeys(("cp", "mv", "ln"), "-t -S --target-directory"),
    "install": "-t -m -o -g --target-directory",
    "rsync": "-e --exclude --include",
}
# Programs that write where an option says.
_OUTPUTS = {
    "curl": "-o --output",
    "wget": "-O -P --output-document --directory-prefix",
    "sort": "-o --output",
    "unzip": "-d",
}
# Editors whose first operand is a script, unless an option gives one.
_SCRIPTED = {
    **dict.fromkeys(("sed", "gsed"), "-e -f --expression --file"),
    **dict.fromkeys(("perl", "ruby"), "-e -E -M -I"),
    **dict.fromkeys(("awk", "gawk"), "-f -i -v -F"),
    "yq": "",
}
_WEB = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.vue"
_PYTHON = "*.py *.pyi"
# Each formatter: the words of which one makes it write, if it needs any, and the files it takes.
_FORMATTERS = {
    "prettier": ("--write -w", f"{_WEB} *.css *.scss *.html *.json *.md *.yaml *.yml"),
    "biome": ("--write --fix --apply", f"{_WEB} *.css *.json"),
    "eslint": ("--fix", _WEB),
    "stylelint": ("--fix", "*.css *.scss"),
    "ruff": ("format --fix", _PYTHON),
    **dict.fromkeys(("black", "isort"), ("", _PYTHON)),
    **dict.fromkeys(("autopep8", "yapf", "autoflake"), ("-i --in-place", _PYTHON)),
    **dict.fromkeys(("gofmt", "goimports", "gofumpt"), ("-w", "*.go")),
    "rustfmt": ("", "*.rs"),
    "rubocop": ("-a -A --autocorrect", "*.rb"),
    "clang-format": ("-i", "*"),
    "shfmt": ("-w --write", "*.sh"),
}
_FORMATTER_OPTIONS = (
    "--config --ignore-path --exclude --extend-exclude --ignore-pattern --select --ignore --ext"
    " --line-length --parser --plugin --profile --edition --log-level --stdin-filename"
)
_PLAIN_FIND = "-name -type -delete -print -print0 -depth -o"
_NOT_IN_A_NAME = re.compile(r"[^\w-]")
_WRITERS = {
    *(*_WRITE_ALL, *_REMOVERS, *_COPIERS, *_OUTPUTS, *_SCRIPTED, *_FORMATTERS),
    *("dd", "tar", "-delete", "patch", "apply_patch", "applypatch"),
    *("checkout", "restore", "clean", "stash", "apply", "am"),
}


class FileWrite:
    """A path that is written, which may be a glob, and the text as far as the command shows it.

    `old` is None where the whole file is replaced. If the path is a folder, the files under it
    whose names match `names` are written, except those that git ignores if it `spares_ignored`.
    """

    def __init__(
        self,
        path: str,
        new: str = "",
        old: str | None = "",
        *,
        names: Sequence[str] = (),
        spares_ignored: bool = False,
    ) -> None:
        self.path, self.new, self.old = path, new, old
        self.names, self.spares_ignored = names, spares_ignored


def may_write(unquoted: str) -> bool:
    """False if a script, without its quoting, surely writes nothing that could be found."""
    if ">" in unquoted.replace("2>&1", "").replace(">/dev/null", "").replace("> /dev/null", ""):
        return True
    return not _WRITERS.isdisjoint(_NOT_IN_A_NAME.split(unquoted))


def shell_writes(commands: Sequence[Command]) -> list[FileWrite]:
    """What the commands of one script write, where the path is known."""
    found = []
    feeder: Command | None = None  # the command whose output comes in
    finder: Command | None = None  # the latest `find`
    listers: dict[str, Command] = {}  # by the word that stands for what they print
    piped = ""
    for command in commands:
        given = "".join(to for operator, to in command.redirects if "<<" in operator) or piped
        printed = _printed(command, given)
        writes = list(_by_program(command, given))
        if {"find", "xargs"} & set(command.prefix):
            source = finder if "find" in command.prefix else feeder
            writes += _of_listed_files(command, source, given)
        for word in listers.keys() & command.arguments:
            arguments = tuple("{}" if other == word else other for other in command.arguments)
            writes += _of_listed_files(command._replace(arguments=arguments), listers[word], "")
        listers[f"$({command.source})"] = command
        if command.program == "read" and command.arguments:
            name = command.arguments[-1]
            listers |= dict.fromkeys((f"${name}", f"${{{name}}}"), feeder or command)
        for operator, to in command.redirects:
            if operator.lstrip(_DIGITS) in _REDIRECTS and to.lstrip(_DIGITS) not in ("", "-"):
                writes.append(FileWrite(to, printed, "" if ">>" in operator else None))
        for write in writes:
            write.path = write.path and resolve(command.folder, write.path)
        found += [w for w in writes if w.path and not re.search(r"[$`]|\{}|[<>]\(", w.path)]
        feeder, piped = (command, printed) if command.separator in ("|", "|&") else (None, "")
        finder = command if command.program == "find" else finder
    return found


def _printed(command: Command, given: str) -> str:
    if command.program in ("echo", "printf"):
        return " ".join(command.arguments)
    return given if command.program in ("cat", "tee") else ""


def _by_program(command: Command, given: str) -> Iterator[FileWrite]:
    program, words = command.program, command.arguments
    if program in _WRITE_ALL:
        arguments = Arguments(words, _WRITE_ALL[program])
        old = "" if arguments.has("-a --append") else None
        yield from (FileWrite(path, given, old) for path in arguments.operands if path != "-")
    elif program in _REMOVERS:
        arguments = Arguments(words)
        is_deep = program != "rm" or arguments.has("-r -R --recursive")
        yield from (FileWrite(path, names="*" if is_deep else "") for path in arguments.operands)
    elif program in _COPIERS:
        yield from _copies(program, Arguments(words, _COPIERS[program]), command.folder)
    elif program in _OUTPUTS:
        paths = Arguments(words, _OUTPUTS[program]).values(_OUTPUTS[program])
        yield from (FileWrite(path) for path in paths if path != "-")
    elif program in _SCRIPTED:
        yield from _edits_in_place(program, words)
    elif program in _FORMATTERS:
        yield from _formatted(program, words)
    elif program == "git":
        yield from _by_git(GitCommand(command), given)
    elif program == "dd":
        yield from (FileWrite(word[3:], given, None) for word in words if word.startswith("of="))
    elif program == "tar" and re.match(r"-?[a-zA-Z]*x|--extract", "".join(words[:1])):
        yield from map(FileWrite, Arguments(words, "-C -f --directory").values("-C --directory"))
    elif program == "find" and "-delete" in words:
        yield from _found(command, FileWrite(""))
    elif program in ("apply_patch", "applypatch"):
        yield from _patched("", openai_patch("\n".join([given, *words])))
    elif program == "patch":
        yield from _by_patch(command, given)
    elif (tool := run_by_name(command)) and tool.program == words[0] in _FORMATTERS:
        yield from _formatted(tool.program, tool.arguments)


def _copies(program: str, arguments: Arguments, folder: str) -> Iterator[FileWrite]:
    paths = arguments.operands + arguments.values("-t --target-directory")
    if len(paths) < 2 or (program == "rsync" and arguments.has("-n --dry-run")):
        return
    *sources, last = paths
    is_folder = last.endswith("/") or sources[1:] or os.path.isdir(resolve(folder, last))
    for source in sources:
        is_content = arguments.has("-T") or (program == "rsync" and source.endswith("/"))
        name = os.path.basename(source.rstrip("/"))
        is_into = is_folder and not is_content and not re.search(r"[$`]|\{}", name)
        is_mirror = not is_into and arguments.has("--delete")
        yield FileWrite(os.path.join(last, name) if is_into else last, names="*" * is_mirror)
        if program == "mv":
            yield FileWrite(source, names="*")


def _edits_in_place(program: str, words: Sequence[str]) -> Iterator[FileWrite]:
    if not program.endswith("awk"):  # what follows `i` is a backup's suffix, and no more flags
        words = [re.sub(r"^(-[a-zE0-9]*?i)\W.*", r"\1", word) for word in words if word]
    arguments = Arguments(words, _SCRIPTED[program])
    if not arguments.has("-i --in-place --inplace"):
        return
    scripts, paths = arguments.values("-e --expression"), arguments.operands
    scripts += arguments.values("-E") if program == "perl" else []
    if not scripts and not arguments.has("-f --file"):
        scripts, paths = paths[:1], paths[1:]
    script = "\n".join(scripts)[:10_000]
    part = r"((?:\\.|(?!\1)[^\\\n])*+)\1"
    swaps = re.findall(rf"(?<![a-zA-Z])s([^\w\s\\]){part}{part}", script)
    added = re.findall(r"(?ms)^(?:\d+|\$|/[^/\n]*/) ?[aic]\\?\s*(.*)", script)
    old = "\n".join(swap[1] for swap in swaps)
    new = "\n".join([*(swap[2] for swap in swaps), *added])
    old, new = (text.replace("\\n", "\n").replace("\\", "") for text in (old, new))
    yield from (FileWrite(path, new, old) for path in paths)


def _formatted(program: str, words: Sequence[str]) -> Iterator[FileWrite]:
    switches, names = (text.split() for text in _FORMATTERS[program])
    arguments = Arguments(words, _FORMATTER_OPTIONS)
    is_on = not switches or arguments.has(" ".join(switches)) or words[:1] == (switches[0],)
    if is_on and not arguments.has("--check --check-only --diff --version --help"):
        paths = [path for path in arguments.operands if not path.isdigit() and path != "-"]
        paths = paths[1:] or ["."] if program in ("ruff", "biome") else paths
        yield from (FileWrite(path, names=names, spares_ignored=True) for path in paths)


def _by_git(git: GitCommand, given: str) -> Iterator[FileWrite]:
    writes: list[FileWrite] = []
    paths = git.operands
    if git.is_dry_run or git.has("--cached --check --stat --numstat"):
        return
    if git.name == "mv":
        writes = list(_copies("mv", git, git.folder))
    elif git.name in ("apply", "am"):
        patch = given + _read_input(git.command, git.folder, paths)
        writes = list(_patched("".join(git.values("--directory")), _diff(patch, git, 1)))
    elif git.name in ("rm", "clean") or restores_files(git):
        spares = not git.has("-x -X")
        writes = [FileWrite(path, names="*", spares_ignored=spares) for path in paths]
    elif git.name in ("checkout", "stash"):
        present = [path for path in paths if os.path.exists(resolve(git.folder, path))]
        paths = git.after_dashes or ([] if git.has("-b -B") else present)
        writes = [FileWrite(path, names="*", spares_ignored=True) for path in paths]
    for write in writes:
        write.path = resolve(git.folder, write.path)
        yield write


def restores_files(git: GitCommand) -> bool:
    """Whether it is a `git restore` of the working files, and not only of the index."""
    return git.name == "restore" and (git.has("-W --worktree") or not git.has("-S --staged"))


def _by_patch(command: Command, given: str) -> Iterator[FileWrite]:
    arguments = Arguments(command.arguments, "-p -i -d -o --strip --input --directory")
    if arguments.has("--dry-run"):
        return
    files = arguments.values("-i --input") + arguments.operands[1:]
    changes = _diff(given + _read_input(command, command.folder, files), arguments, 0)
    if named := arguments.values("-o") or arguments.operands:
        changes = [(named[0], old, new) for _, old, new in changes or [("", "", "")]]
    yield from _patched("".join(arguments.values("-d --directory")), changes)


def _diff(patch: str, arguments: Arguments, strip: int) -> Changes:
    count = "".join(arguments.values("-p --strip"))[:2]
    return unified_diff(patch, int(count) if count.isdecimal() else strip)


def _patched(folder: str, changes: Changes) -> Iterator[FileWrite]:
    return (FileWrite(os.path.join(folder, path), new, old) for path, old, new in changes)


def _read_input(command: Command, folder: str, names: list[str]) -> str:
    text = ""
    for name in names + [to for operator, to in command.redirects if operator == "<"]:
        if os.path.isfile(path := resolve(folder, name)) and os.access(path, os.R_OK):
            with open(path, encoding="utf-8", errors="replace") as file:
                text += file.read(_LONGEST_PATCH)
    return text


def _of_listed_files(command: Command, source: Command | None, given: str) -> Iterator[FileWrite]:
    """What a command writes when `{}`, or its last argument, is each file that `source` lists."""
    if "{}" not in command.arguments:
        command = command._replace(arguments=(*command.arguments, "{}"))
    for write in _by_program(command, ""):
        if os.path.basename(write.path) != "{}":
            continue
        if source and source.program == "find":
            yield from _found(source, write)
            continue
        paths = given.split()
        if source and source.program in ("ls", "grep", "rg", "git"):
            listing = Arguments(source.arguments)
            if source.program in ("ls", "git") or listing.has("-l -L --files-with-matches"):
                paths = listing.operands[source.program != "ls" :]
        yield from (FileWrite(path, write.new, write.old, names=write.names) for path in paths)


def _found(find: Command, write: FileWrite) -> Iterator[FileWrite]:
    """Where `find` has tests other than the name, only its starting points are known."""
    words = find.arguments
    words = words[: next((at for at, w in enumerate(words) if w.startswith("-exec")), None)]
    start = next((at for at, word in enumerate(words) if word[:1] in "-(!"), len(words))
    tests = Arguments(words[start:], "-name -type", bundles=False)
    is_plain = "!" not in words and {name for name, _ in tests.options} <= {*_PLAIN_FIND.split()}
    names = tests.values("-name") or ["*"] if is_plain else []
    for path in words[:start] or ["."]:
        yield FileWrite(resolve(find.folder, path), write.new, write.old, names=names)
