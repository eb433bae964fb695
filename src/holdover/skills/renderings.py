"""A skill at three sizes: as its author wrote them, or derived from its structure."""

import re
from collections.abc import Iterator

from holdover.formats.markdown import Section, parse_sections
from holdover.packing.tokens import count_tokens
from holdover.skills.model import MODES
from holdover.skills.source import OPENING_CHARACTERS, SkillSource, is_on, pick, text_of

MINIMAL_TOKENS, COMPACT_TOKENS = 50, 200
_LINE_TOKENS = 35
_MORE = "- …"
_PROCEDURE = re.compile(r"(?i)\b(steps?|workflow|process|procedure|instructions|checklist|rules)\b")
_STEP = re.compile(r"(?i)(step|phase|stage) \d+\b(?!\.\d)")
_ROUTING = re.compile(r"(?i)when (not )?to use|related|references|see also|table of contents")
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?=\s)|[。！？]")


def renderings_of(source: SkillSource) -> dict[str, str]:
    """The text for each mode. One that would say less than a smaller mode is that mode's."""
    own = authored(source)
    summary = summary_of(source)
    minimal = own.get("minimal") or summary
    compact = own.get("compact") or _compact(source, summary, source.body or own.get("full", ""))
    full = own.get("full") or _full(source)
    if "compact" not in own and len(compact) < len(minimal):
        compact = minimal
    if "full" not in own and not source.body and len(full) < len(compact):
        full = compact
    if "compact" not in own and len(compact) > len(full) > 0:
        compact = full
    return {"minimal": minimal, "compact": compact, "full": full}


def authored(source: SkillSource) -> dict[str, str]:
    """The renderings in the file that a person wrote. Compiled ones are derived anew."""
    found = {}
    for mode in MODES:
        entry = pick(source.document.data, "renderings", mode)
        text = text_of(pick(entry, "content") if isinstance(entry, dict) else entry)
        if text and not is_on(pick(entry, "compiled")):
            found[mode] = text
    return found


def stale_modes(source: SkillSource) -> list[str]:
    """The stored renderings that were made for other content than the skill has now."""
    data, current = source.document.data, source.content_hash()
    hashes = {mode: text_of(pick(data, "renderings", mode, "source_hash")) for mode in MODES}
    return [mode for mode, stored in hashes.items() if stored not in ("", current)]


def summary_of(source: SkillSource) -> str:
    """One line on what the skill is for."""
    text = source.summary or source.description or next(iter(authored(source).values()), "")
    return _shortened(_first_sentence(text), MINIMAL_TOKENS)


def _full(source: SkillSource) -> str:
    if source.is_markdown and source.body:
        return source.body
    return f"{source.description}\n\n{source.body}".strip()


def _compact(source: SkillSource, summary: str, body: str) -> str:
    if (
        body
        and count_tokens(whole := f"{summary}\n\n{body}"[:OPENING_CHARACTERS]) <= COMPACT_TOKENS
    ):
        return whole
    lines, left = [summary], COMPACT_TOKENS - count_tokens(f"{summary}\n{_MORE}")
    for line in _main_lines(body) or source.description.splitlines()[1:]:
        left -= count_tokens(line) + 1
        if left < 0:
            return "\n".join([*lines, _MORE])
        lines.append(line)
    return "\n".join(lines)


def _main_lines(body: str) -> list[str]:
    """The procedure if the skill has one, and else the gist of each section."""
    sections = [
        section
        for section in parse_sections(body[:OPENING_CHARACTERS])
        if not any(map(_ROUTING.search, (section.title, *section.parents[1:])))
    ]
    lines = next((steps for steps in _procedures(sections) if len(steps) > 1), None)
    deepest = 2 if sum(section.level == 2 for section in sections) > 2 else 6
    lines = lines or [gist for s in sections if s.level <= deepest and (gist := _gist(s))]
    return [f"- {_shortened(line, _LINE_TOKENS)}" for line in lines]


def _procedures(sections: list[Section]) -> Iterator[list[str]]:
    yield [_gist(section) for section in sections if _STEP.match(section.title)]
    for section in sections:
        if section.level > 1 and _PROCEDURE.search(section.title):
            yield [part.title for part in sections if part.parents[-1:] == (section.title,)]
            yield _items(section)
    if len(sections) <= 2:
        yield [item for section in sections for item in _items(section)]


def _items(section: Section) -> list[str]:
    blocks = (block for block in section.blocks if block.kind == "item" and block.depth == 1)
    return [_first_sentence(block.text) for block in blocks]


def _gist(section: Section) -> str:
    prose = (block.text for block in section.blocks if block.kind != "code")
    sentences = (_first_sentence(text.replace("**", "")) for text in prose if text[:1] != "<")
    opening = next((sentence for sentence in sentences if not sentence.endswith(":")), "")
    if section.level <= 1:
        return opening
    return f"{section.title}: {opening}" if opening else section.title


def _first_sentence(text: str) -> str:
    line = " ".join(text[:2000].split())
    end = _SENTENCE_END.search(line, 15)
    return line[: end.end()] if end else line


def _shortened(line: str, tokens: int) -> str:
    if count_tokens(line) <= tokens:
        return line
    line = line[: tokens * 8]
    while count_tokens(line) >= tokens:
        line = line.rpartition(" ")[0] if " " in line[-20:] else line[:-3]
    return line + "…"
