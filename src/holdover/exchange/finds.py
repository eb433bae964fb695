"""What a reader finds in another tool's store. `where` names the place, for the report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass
class Statement:
    """A future memory. With a `key`, the source's own id, a later import follows its edits."""

    where: str
    content: str
    type: str = ""
    context: str = ""
    tags: Sequence[str] = ()
    files: Sequence[str] = ()
    at: float = 0.0
    modified: float = 0.0  # where `at` is unknown: its file's time, which it cannot be later than
    key: str = ""
    was_checked: bool = False  # the source says that it was borne out


@dataclass
class Summary:
    """A future handoff, in the fields of its schema."""

    where: str
    key: str
    at: float
    fields: dict[str, Any]


@dataclass
class Prompt:
    """What the user typed in a host's session."""

    where: str
    session: str
    key: str
    at: float
    text: str


@dataclass
class SkillRecord:
    """How a skill has done: `utility` is from 0 to 1."""

    where: str
    name: str
    utility: float
    load_mode: str


@dataclass
class Skipped:
    """Something that is not imported, and why."""

    where: str
    reason: str


Find = Statement | Summary | Prompt | SkillRecord | Skipped
