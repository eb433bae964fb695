"""Cutting a Markdown note into points that each make sense alone."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator

from holdover.formats.markdown import Block, Section, parse_sections
from holdover.memory.drafts import LONGEST

_LABEL = re.compile(r"\*\*([^*\n]{1,60}?):?\*\*:?")
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)])\s+")
_ONE_POINT = 1_500  # characters up to which a lead-in and its list stay together


def passages(text: str, first_line: int) -> Iterator[tuple[list[str], int, str]]:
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
