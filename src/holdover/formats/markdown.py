"""Markdown as sections of blocks. A `#` inside a code fence is not a heading."""

from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token


class Block(NamedTuple):
    """A `paragraph`, list `item` or `code` block, as written; `depth` counts enclosing lists."""

    kind: str
    text: str
    line: int
    depth: int


@dataclass
class Section:
    """A heading and what stands between it and the next heading of any level."""

    title: str
    level: int
    line: int
    parents: tuple[str, ...] = ()
    text: str = ""
    blocks: list[Block] = field(default_factory=list)


def parse_sections(text: str, first_line: int = 1) -> list[Section]:
    """The sections in order. The first, of level 0 and untitled, is what precedes any heading."""
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    tokens = parser.parse(text.replace("\xa0", " "))  # a no-break space would unmake a heading
    lines = text.split("\n")
    sections = [Section("", 0, first_line)]
    above: list[Section] = []
    start = depth = 0
    for index, token in enumerate(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "heading_open" and token.map and token.level == 0:
            sections[-1].text = "\n".join(lines[start : token.map[0]]).strip("\n")
            level, start = int(token.tag[1]), token.map[1]
            above = [section for section in above if section.level < level]
            parents = tuple(section.title for section in above)
            title = tokens[index + 1].content.strip()
            sections.append(Section(title, level, token.map[0] + first_line, parents))
            above.append(sections[-1])
        elif token.map and (block := _block(tokens, index)):
            sections[-1].blocks.append(Block(*block, token.map[0] + first_line, depth))
    sections[-1].text = "\n".join(lines[start:]).strip("\n")
    return sections


def _block(tokens: list[Token], index: int) -> tuple[str, str] | None:
    token = tokens[index]
    if token.type in ("fence", "code_block"):
        return "code", token.content.rstrip("\n")
    if token.type == "paragraph_open":
        is_item = index > 0 and tokens[index - 1].type == "list_item_open"
        return "item" if is_item else "paragraph", tokens[index + 1].content
    return None
