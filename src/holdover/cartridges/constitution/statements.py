"""Picking the rules out of a Markdown page of instructions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from holdover.formats.markdown import Block, Section

_MODAL = re.compile(
    r"\b(must|shall|should|never|always(?!-)|do not|don['’]t|avoid|prefer|forbidden|prohibited"
    r"|mandatory|(is|are) (required|not allowed))\b",
    re.IGNORECASE,
)
_IMPERATIVE = re.compile(
    r"(^|: )\W*(add|adhere|apply|ask|check|commit|define|document|ensure|favou?r|follow|handle"
    r"|implement|include|keep|limit|maintain|make|no|only|place|put|read|run|test|treat|update|use"
    r"|validate|verify|write) ",
    re.IGNORECASE,
)
_RULE_HEADING = re.compile(
    r"\b(principle|rule|convention|guideline|standard|style|practice|constraint|requirement"
    r"|polic(y|ie))s?\b",
    re.IGNORECASE,
)
_NEGATIVE_HEADING = re.compile(
    r"^\W*(don['’]?ts?|do not|never)\W*$|\b(avoid|forbidden|prohibited|anti-?patterns?|not to)\b",
    re.IGNORECASE,
)
_EMPHATIC = re.compile(r"\b(MUST|SHALL|NEVER|ALWAYS|DO NOT|NON-NEGOTIABLE|FORBIDDEN)\b")
_RATIONALE = re.compile(r"(rationale|why|reason) ?: *", re.IGNORECASE)
_SHORT_LIST = 300


class Statement(NamedTuple):
    """A rule in its author's words. It is emphatic if they wrote MUST, NEVER or the like."""

    text: str
    line: int
    heading: str
    is_emphatic: bool
    rationale: str


def statements(sections: list[Section]) -> list[Statement]:
    """The rules of a page. In one with no English wording of a rule, every list item counts."""
    found = [rule for section in sections for rule in _rules(section, takes_any_item=False)]
    return found or [rule for section in sections for rule in _rules(section, takes_any_item=True)]


def plain(markdown: str) -> str:
    """One line without bold marks or a check box. Code spans are left alone."""
    text = re.sub(r"(`[^`]*`)|(?<![/*])\*\*(?![/*])", lambda match: match[1] or "", markdown)
    return re.sub(r"^\[[ xX]\] ", "", " ".join(text.split()))


def _rules(section: Section, takes_any_item: bool) -> Iterator[Statement]:
    title = plain(section.title)
    is_negative = bool(_NEGATIVE_HEADING.search(title))
    is_for_rules = any(map(_RULE_HEADING.search, (title, *section.parents[1:][-1:])))
    passages = list(_passages(section.blocks))
    reasons = [text[found.end() :] for text, _ in passages if (found := _RATIONALE.match(text))]
    for text, block in passages:
        is_listed = block.kind == "item" and (takes_any_item or is_for_rules or is_negative)
        is_rule = is_listed or _MODAL.search(text) or _IMPERATIVE.search(text)
        if is_rule and not _RATIONALE.match(text) and not _is_lead_in_only(text):
            # Under "Avoid", the item "Global state" means the opposite without its heading.
            rule = f"{title.rstrip(':')}: {text}" if is_negative else text
            is_emphatic = bool(_EMPHATIC.search(f"{title} {text}"))
            yield Statement(rule, block.line, title, is_emphatic, "".join(reasons[:1]))


def _is_lead_in_only(text: str) -> bool:
    return text.endswith(":") and not _MODAL.search(text)


def _passages(blocks: list[Block]) -> Iterator[tuple[str, Block]]:
    """Each block as a text that stands alone: a lead-in stays with what it introduces."""
    index = 0
    while index < len(blocks):
        block, text = blocks[index], plain(blocks[index].text)
        below = _introduced(block, blocks[index + 1 : index + 100])
        index += 1 + len(below)
        if block.kind == "code":
            continue
        parts = list(_passages(below))
        lead = text.rstrip(":.")
        if below and below[0].kind == "code":
            yield f"{lead}: `{below[0].text.strip()}`", block
        elif not parts:
            yield text, block
        elif sum(len(part) for part, _ in parts) <= _SHORT_LIST:
            joined = "; ".join(part.rstrip(".;") for part, _ in parts)
            yield f"{lead}: {joined}", block._replace(kind="item")
        elif text.endswith(":") or len(text) < _SHORT_LIST // 4:
            yield from ((f"{lead}: {part}", inner) for part, inner in parts)
        else:
            yield from [(text, block), *parts]


def _introduced(block: Block, following: list[Block]) -> list[Block]:
    is_lead_in = block.kind != "code" and plain(block.text).endswith(":")
    if is_lead_in and following and following[0].kind == "code":
        return following[:1] if "\n" not in following[0].text else []
    if not is_lead_in and block.kind != "item":
        return []
    end = next((at for at, other in enumerate(following) if other.depth <= block.depth), None)
    return following[:end]
