"""What an outward call achieved, and the ids that prove it."""

from __future__ import annotations

import re
from itertools import pairwise

from holdover.journal import events as kinds
from holdover.journal.commands import deed_of, simple_commands
from holdover.journal.events import Event

_ID_FIELDS = ("identifier", "key", "number", "html_url", "url", "id", "ts")
_TITLE_FIELDS = ("title", "summary", "subject", "name", "text", "body", "message")


class Deed:
    """One thing done: its kind ('git commit'), its id or address, and a few words about it."""

    def __init__(self, call: Event, name: str, reference: str, about: str = "") -> None:
        self.call, self.name, self.reference, self.about = call, name, reference, about


def deeds_of(call: Event) -> list[Deed]:
    """What a call did. Of one that failed, only what its output shows was done first."""
    if call.status == kinds.REFUSED:
        return []
    proven: list[Deed] = []
    if "server" in call.data:
        name = f"{call.data['server']} {call.data['tool']}"
        reference = _field(call.output, _ID_FIELDS) or _field(call.text, _ID_FIELDS)
        assumed = [Deed(call, name, reference, _field(call.text, _TITLE_FIELDS))]
    else:
        proven, assumed = _shell_deeds(call)
    if not call.status:
        for deed in assumed:
            deed.name += " (begun; check whether it went through)"
    return proven if call.status == kinds.FAILED else proven + assumed


def _shell_deeds(call: Event) -> tuple[list[Deed], list[Deed]]:
    named = [(deed_of(words), words) for words in simple_commands(call.text)]
    named = [(name, words) for name, words in named if name]
    lines = [line.strip() for line in call.output.splitlines()]
    # Git's remote prints addresses too, but never alone on a line.
    addresses = [line for line in lines if line.startswith("http") and " " not in line]
    proven: list[Deed] = []
    assumed: list[Deed] = []
    for name, words in named:
        if name in ("git commit", "git cherry-pick", "git revert", "git push"):
            shown = _pushes(call, lines) if name == "git push" else _commits(call, lines)
            known = {(deed.name, deed.reference) for deed in proven}
            proven += [deed for deed in shown if (deed.name, deed.reference) not in known]
            if not shown and not _git_refused(call.output):
                assumed.append(Deed(call, name, "", _message(words) or " ".join(words[2:5])))
        elif name.endswith(" api"):
            assumed.append(_api_deed(call, name, words))
        elif addresses and name.endswith((" create", " comment", " note")):
            proven.append(Deed(call, name, addresses.pop(0), _message(words)))
        else:
            rest = words[len(name.split()) :] if words[0] in ("gh", "glab", "git") else words[1:]
            targets = [word for word in rest if "://" in word] or rest[:3]
            assumed.append(Deed(call, name, " ".join(targets)[:80], _message(words)))
    return proven, assumed


def _commits(call: Event, lines: list[str]) -> list[Deed]:
    made = []
    for line in lines:
        label, _, subject = line.partition("] ")
        commit = label.rpartition(" ")[2]
        if line.startswith("[") and len(commit) >= 7 and not commit.strip("0123456789abcdef"):
            made.append(Deed(call, "git commit", commit, subject))
    return made


def _pushes(call: Event, lines: list[str]) -> list[Deed]:
    updates = [line.split() for line in lines if " -> " in line and not line.startswith("!")]
    return [
        Deed(call, "git push", words[words.index("->") + 1], "to " + span.rpartition(".")[2])
        if (span := next((word for word in words[:2] if ".." in word), ""))
        else Deed(call, "git push", words[words.index("->") + 1])
        for words in updates
        if words[0] in "*+" or ".." in words[0]
    ]


def _git_refused(output: str) -> bool:
    """For when a pipe hid git's exit status."""
    return any(cue in output for cue in ("nothing to commit", "fatal:", "error:", "up-to-date"))


def _api_deed(call: Event, name: str, words: list[str]) -> Deed:
    """Named by the endpoint's shape, so that ten replies to ten comments make one list of ids."""
    endpoint = next((word for word in words[2:] if "/" in word or word == "graphql"), "")
    parts = endpoint.strip("/").split("/")
    parts = parts[3:] if parts[0] == "repos" else parts
    last_id = max((i for i, part in enumerate(parts) if part.isdigit()), default=-1)
    reference = parts[last_id] if last_id >= 0 else ""
    shape = "/".join("ID" if i == last_id else part for i, part in enumerate(parts))
    for word in words:
        if word.startswith("in_reply_to="):
            shape, reference = "/".join(parts) + " in reply to", word.partition("=")[2]
    body = next((word[5:].strip("\"'") for word in words if word.startswith("body=")), "")
    return Deed(call, f"{name} {shape}", reference, body)


def _message(words: list[str]) -> str:
    for flags in (("--title", "-t"), ("-m", "-am", "-qm", "--message", "--body", "-b")):
        for flag, value in pairwise(words):
            if flag in flags and not value.startswith("$("):
                return value.partition("\n")[0]
    return ""


def _field(text: str, names: tuple[str, ...]) -> str:
    """The first of these fields in JSON that may have been cut short."""
    found: dict[str, str] = {}
    for name, quoted, number in re.findall(r'"(\w+)": ?(?:"([^"\\]{1,120})|(\d+))', text):
        found.setdefault(name, quoted or number)
    return next((found[name] for name in names if name in found), "")
