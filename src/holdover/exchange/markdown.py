"""The memories in force, as a Markdown page for people to read."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from holdover.journal.redaction import redact
from holdover.memory import model
from holdover.memory.model import Memory
from holdover.memory.rows import select
from holdover.store.dates import local_day
from holdover.store.ids import short
from holdover.store.workspace import Workspace

TITLE = "Memories of "


def markdown_lines(workspace: Workspace) -> Iterator[str]:
    """A section for each scope and type, the newest memory first."""
    memories = sorted(select(workspace, "state = 'live'"), key=lambda memory: -memory.at)
    titles = {
        model.PROJECT_SCOPE: f"{TITLE}{_escaped(os.path.basename(workspace.root))}",
        model.USER_SCOPE: "Memories for all projects",
    }
    for scope, title in titles.items():
        in_scope = [memory for memory in memories if memory.scope == scope]
        if in_scope or scope == model.PROJECT_SCOPE:
            yield f"# {title}\n\n"
        for kind in model.TYPES:
            if entries := [_entry(memory) for memory in in_scope if memory.type == kind]:
                yield f"## {kind.replace('_', ' ').capitalize()}\n\n{''.join(entries)}\n"


def _entry(memory: Memory) -> str:
    day = local_day(memory.at)
    details = {
        "Source": f"{memory.speaker}, {day}, {memory.marker}, {short(memory.id)}",
        "Context": memory.context,
        "Files": ", ".join(memory.files),
        "Tags": ", ".join(memory.tags),
    }
    lines = [f"- {_escaped(memory.content, '  ')}"]
    lines += [f"  - {name}: {_escaped(text, '    ')}" for name, text in details.items() if text]
    return "\n".join(lines) + "\n"


def _escaped(text: str, indent: str = "") -> str:
    """Text that a viewer shows as it is: no markup, image or heading of its own."""
    text = re.sub(r"[\\`*<\[&~]|(?<!\w)_|_(?!\w)", r"\\\g<0>", redact(text))
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    lines = [
        re.sub(r"^(?=[#>=+|-])|(?<=^\d)(?=[.)] )|(?<=^\d\d)(?=[.)] )", r"\\", x) for x in lines
    ]
    return f"\\\n{indent}".join(lines)
