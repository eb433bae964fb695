"""Telling a file's kind from its name and its content."""

from __future__ import annotations

import os
import re

HANDOFF, LEDGER, PLAN, NOTE, MEMORY = "handoff", "ledger", "plan", "note", "memory file"

_YAML_HANDOFFS = (
    ("task_summary",),
    ("current_state", "next_steps"),
    ("goal", "now"),
    ("goal", "session"),
    ("session", "outcome"),
    ("done_this_session",),
)
_HEADERS = (("task_summary",), ("session_name",), ("git_commit", "topic"), ("ts", "agent"))
_TITLE = r"(?im)^# .{0,20}\bhand-?off\b|^schema: *\S*handoff"
_LEDGER_LABELS = ("goal", "now", "next", "working set", "open questions")


def kind_of(path: str, text: str) -> str:
    """The kind of a file, or '' if it is none of ours."""
    folders, name = os.path.split(path.lower())
    folder_names = folders.replace("\\", "/").split("/")[-2:]
    if name.endswith((".yaml", ".yml")):
        is_named = "handoff" in name or "handoffs" in folder_names
        return HANDOFF if is_named or _has_keys(text, _YAML_HANDOFFS) else ""
    if not name.endswith((".md", ".markdown")) or is_other_kind(name):
        return ""
    if re.search(r"(?:^|__)continuity", name):
        return LEDGER
    if re.search(r"(?:^|__)memory\.md$", name):
        return MEMORY
    if "handoffs" in folder_names or _has_handoff_header(text):
        return HANDOFF
    if "ledgers" in folder_names:
        return LEDGER
    if "plans" in folder_names:
        return PLAN
    if re.search(r"(?:^|__)\d{4}-\d\d-\d\d", name):
        return NOTE
    return LEDGER if _has_ledger_labels(text) else ""


def is_other_kind(path: str) -> bool:
    """Whether the name is that of a skill or an instruction file, whatever its headings."""
    return path.lower().endswith(("skill.md", "claude.md", "agents.md", "constitution.md"))


def _has_keys(text: str, choices: tuple[tuple[str, ...], ...]) -> bool:
    keys = set(re.findall(r"""(?m)^[ {]{0,4}["']?(\w+)["']? *:""", text.lower()))
    return any(keys.issuperset(choice) for choice in choices)


def _has_handoff_header(text: str) -> bool:
    header = text.lstrip()[3:].partition("\n---")[0] if text.lstrip().startswith("---") else ""
    return _has_keys(header, _HEADERS) or bool(re.search(_TITLE, text[:1500]))


def _has_ledger_labels(text: str) -> bool:
    found = [re.search(rf"(?im)^[\W_]{{0,8}}{label}\b", text) for label in _LEDGER_LABELS]
    return bool(found[0] and found[1]) and sum(map(bool, found)) >= 4
