"""Importing Markdown memory (Claude Code's folder, OpenClaw's notes) as separate points."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from holdover.formats.errors import FormatError
from holdover.formats.files import read_text
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.markdown import Block, Section, parse_sections
from holdover.hosts.claude_code.folders import memory_folder
from holdover.journal.events import parse_time
from holdover.journal.redaction import redact
from holdover.memory import model
from holdover.memory.validate import LONGEST
from holdover.store.repository import Checkout
from holdover.transfer.model import Find, Skipped, Statement
from holdover.transfer.sources.sqlite import Fields

CLAUDE_CODE, OPENCLAW = "claude-code", "openclaw"
ENDINGS = (".md", ".markdown")
_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?:-([01]\d|2[0-3])00)?")
_INDEX_LINE = re.compile(r"\[([^\]\n]+)\]\(([^)\n]+\.md)\)\W*(.*)")
_STAMPS = re.compile(r"(?:[*_ ]*(?:Generated|ID|Date)[*_]*:[^\n]{0,60}(?:\n|$))+")
_NOTHING = re.compile(r"(?i)\W*+(?:none|n/a|no \w+(?: \w+)? (?:recorded|made|identified))?\W*")
_WHOLE_TOPIC = 2_000  # characters
_TOPIC_TYPES = dict.fromkeys(("user", "feedback"), model.USER_PREFERENCE)
_HEADING_TYPES = {
    r"\bdecisions?\b": model.ARCHITECTURAL_DECISION,
    r"\bpreferences?\b": model.USER_PREFERENCE,
    r"\b(?:action items?|to-?dos?|next steps?|active tasks?|open questions?)\b": model.OPEN_THREAD,
}
_BOOKKEEPING = ("topics", "topics discussed", "statistics", "stats")

_LABEL = re.compile(r"\*\*([^*\n]{1,60}?):?\*\*:?")
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)])\s+")
_ONE_POINT = 1_500  # characters up to which a lead-in and its list stay together


def files_in(path: Path) -> list[Path]:
    """The notes at a path. A workspace's other Markdown files are instructions, not memory."""
    if path.is_file():
        return [path]
    beside = sorted(file for file in path.iterdir() if file.suffix.lower() in ENDINGS)
    curated = [file for file in beside if file.name.lower() == "memory.md"]
    if (path / "memory").is_dir():
        return curated + _below(path / "memory")
    if path.name.lower() == "memory":
        return _below(path)
    topics = [file for file in beside if curated and not _is_instructions(file)]
    return topics or [file for file in beside if _DATE.match(file.name)]


def source_of(path: Path) -> str:
    """Whose notes these are. Both are read alike; the name is for the report and the tag."""
    is_claudes = ".claude" in path.parts or "projects" in path.parts[-4:-2]
    is_claudes |= memory_folder(Checkout(".").root) in (str(path), str(path.parent))  # if moved
    names = [file.name for file in files_in(path)]
    has_topics = len(names) > 1 and "MEMORY.md" in names and not any(map(_DATE.search, names))
    return (
        CLAUDE_CODE if is_claudes or (has_topics and not (path / "memory").is_dir()) else OPENCLAW
    )


def read(path: Path) -> Iterator[Find]:
    """A statement for each topic file, and for each point of any other note."""
    folder = path if path.is_dir() else path.parent
    pending = files_in(path)
    for file in pending:  # it grows by the files that an index links to
        where = file.relative_to(folder).as_posix()
        try:
            text = read_text(file, within=None if file == path else folder)
            finds = list(_read_note(file, where, text))
        except FormatError as error:
            yield Skipped(where, error.fault.cause)
            continue
        for find in finds:
            link = isinstance(find, Statement) and _INDEX_LINE.fullmatch(find.content)
            if link and "/" not in link[2] and (target := file.parent / link[2]).is_file():
                pending += [target] * (target not in pending)
            elif isinstance(find, Statement):
                yield replace(find, modified=file.stat().st_mtime)
            else:
                yield find


def _read_note(file: Path, where: str, text: str) -> Iterator[Find]:
    header, body, first_line = parse_front_matter(text, where)
    body = redact(body)  # while a value still stands beside the heading that names it
    about = Fields(header.data)
    dated = _DATE.search(file.name)
    at = parse_time(f"{dated[1]}T{dated[2] or 12}:00") if dated else 0.0
    if isinstance(about.get("metadata"), dict):
        about = Fields(about["metadata"] | about)
    kind, topic = _TOPIC_TYPES.get(about.text("type").lower(), ""), about.text("name", "title")
    if about.text("description") and len(body) <= _WHOLE_TOPIC:
        context = ": ".join(filter(None, (topic, about.text("description"))))
        yield Statement(where, body.strip() or context, kind, context, at=at, key=f"topic {where}")
        return
    for headings, line, passage in _passages(body, first_line):
        place, heading = f"{where}:{line}", headings[-1].lower() if headings else ""
        if (dated and heading in _BOOKKEEPING) or _STAMPS.fullmatch(passage):
            yield Skipped(place, "it is the note's own bookkeeping")
            continue
        typed = (name for cue, name in _HEADING_TYPES.items() if re.search(cue, heading))
        passage_kind = next(typed, kind)
        if passage_kind == model.ARCHITECTURAL_DECISION and passage.endswith("?"):
            yield Skipped(place, "it is a question that was listed as a decision")
        elif _NOTHING.fullmatch(passage):
            yield Skipped(place, "it is empty")
        else:
            is_done = passage.lower().startswith("[x]")
            passage_kind = model.CODEBASE_PATTERN if is_done else passage_kind
            context = " > ".join(filter(None, (topic, *headings)))
            yield Statement(place, passage, passage_kind, context, at=at)


def _below(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("*") if file.suffix.lower() in ENDINGS)


def _is_instructions(file: Path) -> bool:
    """README.md, AGENTS.md, SOUL.md and their like are named in capitals."""
    return file.stem.isupper() and file.stem != "MEMORY"


def _passages(text: str, first_line: int) -> Iterator[tuple[list[str], int, str]]:
    """Each point with the headings above it and its line."""
    lines = [""] * first_line + text.split("\n")  # indexed by line number
    sections = parse_sections(text, first_line)
    ends = [*(section.line for section in sections[1:]), len(lines)]
    for section, end in zip(sections, ends, strict=True):
        headings, label = [*filter(None, (*section.parents, section.title))], []
        starts = _starts(section, lines, end)
        for start, stop in zip(starts, [*starts[1:], end], strict=False):
            passage = _tidied(lines[start:stop])
            if found := _LABEL.fullmatch(passage):  # bold text in place of a heading
                label = [found[1]]
            elif passage:
                for offset in range(0, len(passage), LONGEST):
                    yield headings + label, start, passage[offset : offset + LONGEST]


def _starts(section: Section, lines: list[str], end: int) -> list[int]:
    """The lines at which a point begins. Code and nested items belong to what precedes them."""
    blocks = [block for block in section.blocks if _is_outermost(block)]
    first = section.line + bool(section.level)
    first = next((n for n in range(first, end) if lines[n].strip(" \t=-")), end)
    labelled = [block for block in blocks if block.kind == "item" and _LABEL.match(block.text)]
    is_record = section.level > 1 and any("decision" in b.text[:15].lower() for b in labelled)
    if is_record and len(section.text) <= _ONE_POINT:  # "Decision: …", "Rationale: …"
        return [first]
    starts, lead_in = [first], None
    for block in blocks:
        if (
            block.kind == "item"
            and lead_in
            and len("".join(lines[lead_in : block.line])) < _ONE_POINT
        ):
            continue
        introduces = block.kind == "paragraph" and block.text.endswith(":")
        lead_in = block.line if introduces and not _LABEL.fullmatch(block.text) else None
        starts += [block.line] * (block.line > starts[-1])
    return starts


def _is_outermost(block: Block) -> bool:
    return (block.kind, block.depth) in (("paragraph", 0), ("item", 1))


def _tidied(lines: list[str]) -> str:
    text = re.sub(r"(?s)<!--.*?-->|(?m:^(?:---+|\*\*\*+)\s*\Z)", "", "\n".join(lines))
    text = "\n".join(line.rstrip() for line in textwrap.dedent(text).strip().split("\n"))
    is_one_item = not any(map(_BULLET.match, text.split("\n")[1:]))
    return _BULLET.sub("", text) if is_one_item else text
