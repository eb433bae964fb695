"""The parts of a ledger, plan or Markdown handoff, whether headings or plain labels mark them."""

import re
from collections.abc import Iterator

from holdover.text.markdown import plain_name

_NAMES = {
    "goal": "goal|active goal|objective|task summary|task|tasks|summary|overview",
    "constraints": "constraints|constraints assumptions|assumptions",
    "decisions": "key decisions|decisions|key decisions this session|decisions made",
    "state": "state|progress|current state",
    "done": "done|completed|just completed|completed tasks|recent changes",
    "now": "now|in progress|current task|current step|current focus|currently",
    "next": "next|next steps|next actions|remaining|pending tasks|todo|to do|action items"
    "|action items next steps|action items and next steps|action items for future sessions",
    "questions": "open questions|questions",
    "blockers": "blockers|active blockers|blocked on|blocked by",
    "files": "working set|files|key files|files modified|files changed|artifacts"
    "|critical references|files currently being modified",
}
_PARTS = {name: part for part, names in _NAMES.items() for name in names.split("|")}
_BULLET = re.compile(r"\s*(?:(?:[-*+•]|\d+[.)])\s+|[—–]\s*)?")
_LABEL = re.compile(r"[*_]{0,2}([^\W\d][\w /&]{0,40}(?:\([^)]{0,60}\))?)[*_]{0,2}:[*_]{0,2}(.*)")
_MARK = re.compile(r"\[(x|X|✓| |->|→|>|~)\]\s*")
_MARKED = {"x": "done", "X": "done", "✓": "done", " ": "next"}
_NOTHING = re.compile(r"(?i)\W*(none|n/a|nothing|no blockers)?\W*|<[^<>]*>|.*: \.\.\.")


class Outline:
    """`parts` holds the entries under each known name, and `labels` every `Label: value` line."""

    def __init__(self, text: str) -> None:
        self.parts: dict[str, list[str]] = {}
        self.labels: dict[str, str] = {}
        self.title = ""
        if not text:  # a YAML handoff, which a hook may be reading: spare it the import
            return
        from holdover.formats.markdown import parse_sections

        sections = parse_sections(re.sub(r"\x1b\[[\d;]*m", "", text))  # pasted from a terminal
        self.title = next((section.title for section in sections if section.level == 1), "")
        for section in sections:
            titles = [section.title, *reversed(section.parents)]
            self._read(section.text, next(filter(None, map(part_named, titles)), ""))

    def entries(self, part: str) -> list[str]:
        """What stands under one name, an entry for each paragraph or list item."""
        return self.parts.get(part, [])

    def _read(self, text: str, heading: str) -> None:
        part, label_indent = heading, -1
        for indent, line in _entries(text):
            if indent <= label_indent:  # a label in a list ends with its item
                part, label_indent = heading, -1
            label = _LABEL.fullmatch(line.removeprefix("- "))
            if label and label[2].strip():
                self.labels.setdefault(plain_name(label[1]), label[2].strip(" `*"))
            if label and (named := part_named(label[1])) and named != heading:
                part, label_indent = named, indent if line.startswith("- ") else -1
                line = label[2]
            elif label and named:
                line = label[2]
            self._add(part, line.removeprefix("- ").strip())

    def _add(self, part: str, entry: str) -> None:
        if mark := _MARK.match(entry):
            entry = entry[mark.end() :]
            if mark[1] not in _MARKED or part in ("", "state", "next", "done"):
                part = _MARKED.get(mark[1], "now")
        if part and not _NOTHING.fullmatch(entry):
            self.parts.setdefault(part, []).append(entry)


def part_named(title: str) -> str:
    """The part that a heading or label stands for, or ''."""
    return "" if "resolved" in title.lower() else _PARTS.get(plain_name(title), "")


def _entries(text: str) -> Iterator[tuple[int, str]]:
    """Each item or paragraph on one line, with its indentation. Any bullet becomes '- '."""
    entries: list[tuple[int, str]] = []
    in_code = is_open = False
    for line in text.split("\n"):
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
            continue
        bullet = _BULLET.match(line)
        words = line[bullet.end() if bullet else 0 :].strip()
        marker = bullet[0].strip() if bullet else ""
        if in_code or not words.strip("-=|: "):
            is_open = False
        elif is_open and not marker and not _LABEL.fullmatch(words) and words[0] != "|":
            entries[-1] = (entries[-1][0], f"{entries[-1][1]} {words}")
        else:
            prefix = "- " if marker and marker not in "—–" else ""
            entries.append((len(line) - len(line.lstrip()), prefix + words))
            is_open = True
    return iter(entries)
