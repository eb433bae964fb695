"""Tell a command's options from its operands: bundled flags, values and git's global options."""

from collections.abc import Iterator, Sequence

from holdover.text.shell import SHELLS, Command, is_wrapper, program_name, resolve

GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
# The options of git's subcommands that take a value, which may look like anything.
_GIT_VALUED = {
    "commit": "-m -F -C -c -t --message --file --author --date --reuse-message --reedit-message"
    " --fixup --squash --template --trailer --cleanup -u? -S?",
    "push": "-o --push-option --repo --receive-pack --exec",
    "merge": "-m -F -s -X --message --file --strategy --strategy-option",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create --orphan",
    "restore": "-s --source",
    "clean": "-e --exclude",
    "stash": "-m --message",
    "init": "-b --initial-branch",
    "clone": "-b --branch --depth",
    "apply": "-p --directory --exclude --include",
}


class Arguments:
    """Options with their values, and operands.

    `valued` lists the options that take a value, with a `?` where that can only be attached.
    """

    def __init__(self, words: Sequence[str], valued: str = "", *, bundles: bool = True) -> None:
        self.options: list[tuple[str, str]] = []
        self.operands: list[str] = []
        self.after_dashes: list[str] = []  # the operands that follow `--`
        takes_value, rest = valued.split(), iter(words)
        for word in rest:
            if word == "--":
                self.after_dashes = list(rest)
                self.operands += self.after_dashes
            elif word[:1] != "-" or word == "-":
                self.operands.append(word)
            elif word[1] == "-" or not bundles:
                name, equals, value = word.partition("=")
                is_apart = name in takes_value and not equals
                self.options.append((name, next(rest, "") if is_apart else value))
            else:
                for end, letter in enumerate(word[1:], 2):
                    if f"-{letter}" in takes_value:
                        self.options.append((f"-{letter}", word[end:] or next(rest, "")))
                        break
                    self.options.append((f"-{letter}", ""))
                    if f"-{letter}?" in takes_value:
                        break

    def has(self, names: str) -> bool:
        """Whether any of these options, separated by spaces, is given."""
        return bool(self.values(names))

    def values(self, names: str) -> list[str]:
        """The value of each use of these options."""
        wanted = names.split()
        return [value for name, value in self.options if name in wanted]


class GitCommand(Arguments):
    """A run of git: the subcommand's arguments, and what the options before it say."""

    def __init__(self, command: Command) -> None:
        self.command = command
        before, (self.name, *words) = split_at_subcommand(command.arguments, GIT_OPTIONS)
        if words[-1:] == ["--"] and "xargs" in command.prefix:
            words.append("{}")
        super().__init__(words, _GIT_VALUED.get(self.name, ""))
        self.settings = before.values("-c")
        self.folder = command.folder
        for folder in before.values("-C"):
            self.folder = resolve(self.folder, folder)

    @property
    def is_dry_run(self) -> bool:
        """Whether it only prints."""
        has_short_form = self.name in ("push", "clean", "rm", "mv")
        return self.has("--dry-run --help -h") or (has_short_form and self.has("-n"))


def split_at_subcommand(words: Sequence[str], valued: str) -> tuple[Arguments, Sequence[str]]:
    """A program's global options, and the words from its subcommand on, which may be ''."""
    at, takes_value = 0, valued.split()
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in takes_value else 1
    return Arguments(words[:at], valued), words[at:] or [""]


def invocations(command: Command) -> Iterator[tuple[str, Sequence[str]]]:
    """The program and arguments of a command, of each of its wrappers, and of a shell's script."""
    words = [*command.prefix, *command.words]
    for at, word in enumerate(words[: len(command.prefix) + 1]):
        if is_wrapper(word) or at == len(command.prefix):
            yield program_name(word), words[at + 1 :]
    if command.program in (*SHELLS, "source", ".", "python", "node"):
        before, (script, *arguments) = split_at_subcommand(command.arguments, "-o")
        if not before.has("-n --check"):
            yield program_name(script), arguments
    if tool := run_by_name(command):
        yield tool.program, tool.arguments


def run_by_name(command: Command) -> Command | None:
    """The tool that `pnpm prettier` would run, if the project has one by that name."""
    if command.program not in ("pnpm", "yarn", "bun"):
        return None
    name, *arguments = split_at_subcommand(command.arguments, "--filter -F -C --dir --cwd")[1]
    is_own = name in ("", "rm", "unlink", "install", "patch", "env", "npm")  # its own subcommands
    return None if is_own else command._replace(program=name, arguments=tuple(arguments))


def without_quoting(script: str) -> str:
    """A text that has every word that the script could run: a test that needs no grammar."""
    for mark in ("\\\r\n", "\\\n", "\\", "'", '"'):
        script = script.replace(mark, "")
    return script
