"""The side effects of a tool call, such as a commit or a comment, and the ids that prove them."""

import re
from itertools import pairwise, takewhile

from holdover.journal import events as kinds
from holdover.journal.commands import is_familiar, side_effect_of
from holdover.journal.events import Event
from holdover.text.shell import Command, read_commands

_ID_FIELDS = ("identifier", "key", "number", "html_url", "url", "id", "ts")
_TITLE_FIELDS = ("title", "summary", "subject", "name", "text", "body", "message")
_POSTING = (" create", " comment", " note")
_COMMITTING = ("git commit", "git cherry-pick", "git revert")
# These say nothing of their own, or only repeat what something else has said.
_QUIET = {"cd", "export", "set", "source", ".", "sleep", "mkdir", "true", "echo", "printf", "jq"}
_SEARCHERS = {"grep", "rg", "find", "ls", "curl", "sqlite3", "psql", "diff"}
_CREATING = r"(?i)(?<![a-z])(?:create|new|add|submit|open|post|send|register)(?![a-z])"
_CREATED = r"(?i)\W*(?:[\w#/-]+ ){0,3}(?:created|submitted|opened|filed|posted|registered)\b"
_ID = (
    r"https?://(?!localhost|127\.)\S+\w|#\d+\b"
    r"|(?i:(?<=\bid[:= ])|(?<=\bid: )|(?<=\bjob ))\w*\d[\w-]*"
    r"|(?<![\w/.-])(?!\d{4}-\d\d-)(?=[\w-]*\d)[^\W_]+[-_][\w-]+(?![\w/-]|\.\w)"
)
_COMPLAINT = r"(?im)^\W*(?:(?:npm |gh: .*\()?(?:error\b|err!|http [45]\d\d)|fatal:|failed\b)"
_COMMIT_FAILED = (
    r"(?i)(?:pre-commit|commit-msg)(?: hook| script)? failed|failed:? (?:git|to) commit"
)
_LONGEST_RECEIPT = 2_000  # characters; a longer output is a listing or a log
_LONGEST_SCAN = 1_000_000
_LONGEST_ABOUT = 120
_MOST = 100


Entry = list[str]  # a side effect's name, its id or address, and a few words about it


class SideEffect:
    """One thing done: its kind ('git commit'), its id or address, and a few words about it."""

    def __init__(self, call: Event, name: str, reference: str, about: str = "") -> None:
        self.call, self.name, self.reference, self.about = call, name, reference, about


def side_effects_of(call: Event) -> list[SideEffect]:
    """What a call did, or may have done if it has not ended."""
    if "deeds" in call.data:
        return [SideEffect(call, *entry) for entry in call.data["deeds"]]
    return [SideEffect(call, *entry) for entry in achieved(call, call.output)]


def achieved(call: Event, output: str) -> list[Entry]:
    """What a call did. Of one that failed, only what its output shows was done first."""
    if call.status == kinds.REFUSED:
        return []
    output = output[:_LONGEST_SCAN]
    proven: list[Entry] = []
    if "server" in call.data:
        name = f"{call.data['server']} {call.data['tool']}"
        reference = _field(output, _ID_FIELDS) or _field(call.text, _ID_FIELDS)
        assumed = [[name, reference, _field(call.text, _TITLE_FIELDS)]]
    else:
        proven, assumed = _shell_side_effects(call.text, output)
    if not call.status or call.data.get("background"):
        for entry in assumed:
            entry[0] += " (begun; check whether it went through)"
    done = proven if call.status == kinds.FAILED else proven + assumed
    return done[:_MOST]


def created(script: str, output: str) -> list[Entry]:
    """What an unfamiliar program says that it created, by the id that it printed."""
    if not output or len(output) > _LONGEST_RECEIPT:
        return []
    commands = [c for c in read_commands(script) or () if c.program and c.program not in _QUIET]
    piped = [after for before, after in pairwise(commands) if before.separator == "|"]
    sources = [command for command in commands if command not in piped]
    if not sources or any(is_familiar(c.program) or c.program in _SEARCHERS for c in sources):
        return []
    names = [_invocation(command) for command in sources]
    asked = [c for c, name in zip(sources, names, strict=True) if re.search(_CREATING, name)]
    lines = [line.strip() for line in output.splitlines()]
    receipts = [line for line in lines if re.match(_CREATED, line)]
    if asked:  # then an id by itself is receipt enough
        receipts += [line for line in lines if " " not in line and line[:1] not in '{"']
    elif len(receipts) != 1 or not {"list", "show", "view", "get", "log", "status"}.isdisjoint(
        " ".join(names).split()
    ):
        return []
    ids = [found[0] for line in receipts if (found := re.search(_ID, line))]
    if asked and not ids:
        ids = [line for line in receipts if line.isdecimal()] or [_field(output, _ID_FIELDS)]
    makers = asked or sources[-1:]
    return [
        [_invocation(command), reference, _message(command.words)]
        for number, reference in enumerate(dict.fromkeys(filter(None, ids)))
        for command in [makers[min(number, len(makers) - 1)]]
    ][:_MOST]


def _invocation(command: Command) -> str:
    """A program and its subcommands, or the script that it runs."""
    plain = takewhile(lambda word: word[:1] != "-" and " " not in word, command.arguments[:2])
    return " ".join([command.program, *(word.rpartition("/")[2] for word in plain)])


def _shell_side_effects(script: str, output: str) -> tuple[list[Entry], list[Entry]]:
    commands = read_commands(script) or ()
    named = [(name, command) for command in commands if (name := side_effect_of(command.words))]
    lines = [line.strip() for line in output.splitlines()]
    # Git's remote prints addresses too, but never alone on a line.
    addresses = [line for line in lines if line.startswith("http") and " " not in line][:_MOST]
    posting = [command for name, command in named if name.endswith(_POSTING)]
    committing = [(name, command) for name, command in named if name in _COMMITTING]
    proven = _commits(lines) if committing else []
    is_refused = _git_refused(output) or (committing and re.search(_COMMIT_FAILED, output))
    assumed = [] if is_refused else _quiet_commits(committing, proven, lines)
    for name, command in named:
        words = command.words
        if name in _COMMITTING:
            continue
        if name == "git push":
            shown = _pushes(lines)
            proven += [entry for entry in shown if entry not in proven]
            if not shown and not _git_refused(output):
                assumed.append([name, "", _subject(command)])
        elif addresses and name.endswith(_POSTING):
            count = len(addresses) if command is posting[-1] else 1  # it may have run in a loop
            proven += [[name, addresses.pop(0), _message(words)] for _ in range(count)]
        elif len(named) == 1 and command.separator in ("|", "||") and re.search(_COMPLAINT, output):
            continue  # its exit status is hidden
        elif name == "git worktree add":
            assumed.append([name, " ".join(words[words.index("add") + 1 :])[:200], ""])
        elif name.endswith(" api"):
            assumed.append(_api_side_effect(name, words))
        else:
            assumed.append([name, _target(name, words), _message(words)])
    return proven, assumed


def _target(name: str, words: list[str]) -> str:
    """What a command acts on, without the verb that its name has already."""
    program, *rest = words
    verb, before = name.rpartition(" ")[2], []
    if verb in rest:
        before, rest = rest[: rest.index(verb)], rest[rest.index(verb) + 1 :]
    if program in ("gh", "glab", "git") or before == ["run"]:
        before = []
    targets = [word for word in before + rest if word.startswith("http")] or before + rest[:3]
    return " ".join(word for word in targets if "<<" not in word)[:80]  # a body is no address


def _quiet_commits(
    commands: list[tuple[str, Command]], shown: list[Entry], lines: list[str]
) -> list[Entry]:
    """The commits whose own line is missing: git was quiet, or the output was filtered or cut."""
    subjects = [(name, _message(command.words) or _subject(command)) for name, command in commands]
    known = {subject[:_LONGEST_ABOUT] for *_, subject in shown}
    quiet = [[name, _logged(lines, said), said] for name, said in subjects if said not in known]
    return quiet[: max(0, len(commands) - len(shown))]


def _logged(lines: list[str], subject: str) -> str:
    """The hash of a quiet commit, where a `git log --oneline` followed it."""
    hashes = (line.partition(" ")[0] for line in lines if subject and line.endswith(subject))
    return next(filter(_is_hash, hashes), "")


def _is_hash(word: str) -> bool:
    return len(word) >= 7 and not word.strip("0123456789abcdef")


def _subject(command: Command) -> str:
    """The first line of a message given as a here-document, or else the arguments."""
    # `-m "$(cat <<EOF` has its here-document inside the argument.
    inner = read_commands(command.source) or () if "$(" in command.source else ()
    documents = [text for c in (command, *inner) for op, text in c.redirects if op == "<<" and text]
    subject = documents[0].partition("\n")[0] if documents else " ".join(command.arguments[1:4])
    return subject[:_LONGEST_ABOUT]


def _commits(lines: list[str]) -> list[Entry]:
    made = []
    for line in lines:
        label, _, subject = line.partition("] ")
        commit = label.rpartition(" ")[2]
        if line.startswith("[") and _is_hash(commit):
            made.append(["git commit", commit, subject])
    return made


def _pushes(lines: list[str]) -> list[Entry]:
    pushes = []
    for words in (line.split() for line in lines if " -> " in line):
        branch = words[words.index("->") + 1]
        span = next((word for word in words[:2] if ".." in word), "")
        # A fetch in the same script prints the same lines, but for the remote's name.
        is_fetched = branch.endswith(("FETCH_HEAD", "/" + words[words.index("->") - 1]))
        if (words[0] in "*+" or ".." in words[0]) and not is_fetched:
            pushes.append(["git push", branch, span and "to " + span.rpartition(".")[2]])
    return pushes


def _git_refused(output: str) -> bool:
    """For when a pipe hid git's exit status."""
    return any(cue in output for cue in ("nothing to commit", "fatal:", "error:", "up-to-date"))


def _api_side_effect(name: str, words: list[str]) -> Entry:
    """Named by the endpoint's shape, so that ten replies to ten comments make one list of ids."""
    operands = [word.partition("?")[0] for word in words[2:] if " " not in word]
    paths = (word for word in operands if "/" in word and "=" not in word and ":a" not in word)
    endpoint = next(paths, "graphql" if "graphql" in words else "")
    parts = endpoint.strip("/").split("/")
    parts = parts[3:] if parts[0] == "repos" else parts
    last_id = max((i for i, part in enumerate(parts) if part.isdigit()), default=-1)
    reference = parts[last_id] if last_id >= 0 else ""
    shape = "/".join("ID" if i == last_id else part for i, part in enumerate(parts))
    for word in words:
        if word.startswith(("in_reply_to=", "in_reply_to_id=")):
            shape, reference = "/".join(parts) + " in reply to", word.partition("=")[2]
    body = next((word[5:] for word in words if word.startswith("body=")), "")
    about = "" if body.startswith(("$", "@")) else body[:_LONGEST_ABOUT]  # read from elsewhere
    return [f"{name} {shape}", reference, about]


def _message(words: list[str]) -> str:
    for flags in (("--title", "-t"), ("-m", "-am", "-qm", "--message", "--body", "-b")):
        for flag, value in pairwise(words):
            if flag in flags and not value.startswith("$("):
                return value.partition("\n")[0][:_LONGEST_ABOUT]
    return ""


def _field(text: str, names: tuple[str, ...]) -> str:
    """The first of these fields in JSON that may have been cut short."""
    found: dict[str, str] = {}
    for name, quoted, number in re.findall(r'"(\w++)": ?(?:"([^"\\]{1,120})|(\d+))', text):
        found.setdefault(name, quoted or number)
    return next((found[name] for name in names if name in found), "")
