"""Promoted rules in a marked block of AGENTS.md or CLAUDE.md, which every agent reads by itself."""

import re

FILES = ("AGENTS.md", "CLAUDE.md")
_BEGIN, _END = "<!-- holdover:begin -->", "<!-- holdover:end -->"
_HEADING = "## Learned in this project"


def with_rule(text: str, entry_id: str, rule: str) -> str:
    """The file with one more rule at the end of its block, which is added if there is none."""
    newline = "\r\n" if "\r\n" in text else "\n"
    # The rule stays one line of text: it opens no comment, and its `@` imports no file.
    words = re.sub(r"(?<![^\s(])@(?=\S)", r"\\@", " ".join(rule.split())).replace("<!--", "&lt;!--")
    line = f"- {words} <!-- {entry_id} -->{newline}"
    if _END in text:
        return text.replace(_END, line + _END, 1)
    return text + newline * bool(text) + _block(newline, line)


def without_rule(text: str, entry_id: str) -> str:
    """The file without a rule, however it was reworded. The last one takes the block along."""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = text.splitlines(keepends=True)
    text = "".join(line for line in lines if f"<!-- {entry_id} -->" not in line)
    before, block, after = text.partition(_block(newline, ""))
    if not block:
        return text
    joins_lines = after and not before.endswith(newline * 2)
    return (before if joins_lines else before.removesuffix(newline)) + after


def _block(newline: str, rules: str) -> str:
    return f"{_BEGIN}{newline}{_HEADING}{newline}{newline}{rules}{_END}{newline}"
