"""Reading a SKILL.md."""

from __future__ import annotations

import os

from holdover.cartridges.skills.source import Source, entries_of, pick, safe_name, text_of
from holdover.formats.allowance import Allowance
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.markdown import parse_sections

OPENING_CHARACTERS = 20_000


def read_markdown_skill(text: str, path: str, allowance: Allowance) -> Source:
    """The skill in a file. Without a name it takes its folder's, as hosts do."""
    header, body, _ = parse_front_matter(text, path, allowance)
    data = header.data
    name = safe_name(text_of(pick(data, "name")))
    if not name:
        name = safe_name(os.path.basename(os.path.dirname(os.path.abspath(path))))
        header.warn((), "it has no `name`, so its folder's is used", "add one to the front matter")
    description = text_of(pick(data, "description"))
    if not description:
        description = _first_paragraph(body)
        header.warn((), "it has no `description`", "say in the front matter when to use the skill")
    return Source(
        header,
        name,
        description,
        body.strip(),
        is_markdown=True,
        topics=entries_of(pick(data, "tags")),
        keywords=entries_of(pick(data, "keywords")),
    )


def _first_paragraph(body: str) -> str:
    sections = parse_sections(body[:OPENING_CHARACTERS])
    blocks = (block for section in sections for block in section.blocks)
    paragraph = next((block.text for block in blocks if block.kind == "paragraph"), "")
    return paragraph or next((section.title for section in sections if section.title), "")
