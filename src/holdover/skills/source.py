"""What an author wrote about a skill, and the readers that take each value as it was meant."""

import hashlib
import json
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from holdover.formats.document import Document

_LONGEST_NAME = 80
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")

OPENING_CHARACTERS = 20_000


@dataclass
class SkillSource:
    """The parts that both formats have. `document` holds the keys, their lines and the faults."""

    document: Document
    name: str
    description: str
    body: str
    summary: str = ""
    is_markdown: bool = False
    priority: float = 0
    topics: list[str] = field(default_factory=list)
    intents: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    file_patterns: list[str] = field(default_factory=list)

    def content_hash(self) -> str:
        """A hash of all that the renderings stand for, whatever its layout in the file."""
        content = [self.name, self.description, self.body.split()]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:12]


def pick(data: Any, *path: str) -> Any:
    """The value at a path of keys, whatever their letter case, hyphens and underscores."""
    for part in path:
        entries = data.items() if isinstance(data, dict) else ()
        data = next((value for key, value in entries if plain_key(key) == plain_key(part)), None)
    return data


def plain_key(key: str) -> str:
    """A key without letter case, hyphens, underscores and spaces."""
    return re.sub(r"[-_\s]", "", key).lower()


def text_of(value: Any) -> str:
    """A value as text. YAML makes a mapping of an unquoted `Use when: ...`; this undoes that."""
    if isinstance(value, dict):
        return "\n".join(f"{key}: {text_of(entry)}" for key, entry in value.items())
    if isinstance(value, list):
        return "\n".join(map(text_of, value))
    return "" if value is None else str(value).strip()


def lines_of(value: Any) -> list[str]:
    """The entries of a list, or of a block of text with or without bullets."""
    if isinstance(value, list):
        return [" ".join(text.split()) for entry in value if (text := text_of(entry))]
    lines = (_BULLET.sub("", line).strip() for line in text_of(value).splitlines())
    return [line for line in lines if line]


def entries_of(value: Any) -> list[str]:
    """The short entries of a list, of text with commas, or of all the lists in a mapping."""
    if isinstance(value, dict):
        return [entry for group in value.values() for entry in entries_of(group)]
    if isinstance(value, list):
        return lines_of(value)
    return [part.strip() for line in lines_of(value) for part in line.split(",") if part.strip()]


def is_on(value: Any) -> bool:
    """Whether a switch is set, however that is spelled."""
    return text_of(value).lower() in ("true", "yes", "on", "1")


def safe_name(text: str) -> str:
    """A name that is one word on one line, so that it can stand in a command or a sentence."""
    letters = unicodedata.normalize("NFC", text[: 4 * _LONGEST_NAME])
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "_.:/@+-" else " " for c in letters)
    return "-".join("".join(kept).split()).strip("-")[:_LONGEST_NAME]
