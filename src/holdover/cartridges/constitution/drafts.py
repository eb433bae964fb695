"""The text of a new constitution: a commented starter, or a draft from instruction files."""

from __future__ import annotations

import io
import json
import os
import re
from collections import Counter
from importlib import resources
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from holdover.cartridges.constitution.schema import is_glob, split_globs
from holdover.cartridges.constitution.statements import Statement, statements
from holdover.formats.document import Document
from holdover.formats.faults import WARNING, Fault
from holdover.formats.front_matter import parse_front_matter
from holdover.formats.markdown import parse_sections

_PREFACE = """\
# A draft: read it before you commit it. Rules written with MUST, NEVER or the like are hard.
# No law denies a tool call until you give it a `check`. Descriptions, tables and long code
# examples were left out.
"""
_EVERYTHING = {"*", "**", "**/*"}


class Instructions(NamedTuple):
    """The rules of one instruction file, and the globs that limit them."""

    file: str
    statements: list[Statement]
    globs: list[str]
    faults: list[Fault]


def starter(name: str) -> str:
    """A valid constitution with no laws, whose comments show how to write them."""
    text = resources.files(__package__).joinpath("starter.yaml").read_text(encoding="utf-8")
    return text.replace("NAME", json.dumps(name, ensure_ascii=False))


def read_instructions(text: str, file: str) -> Instructions:
    """Read a spec-kit constitution, CLAUDE.md, AGENTS.md or a Cursor rule."""
    header, body, body_line = parse_front_matter(text, file)
    found = statements(parse_sections(body, body_line))
    # Cursor's own format has bare globs, so YAML's objection to them is no fault of the author's.
    glob_lines = {header.line((key,)) for key in ("globs", "glob") if key in header.data}
    faults = [fault for fault in header.faults if fault.line not in glob_lines]
    for line, content in enumerate(body.split("\n"), body_line):
        if re.fullmatch(r"@\S+\.\w+\s*", content):
            cause = f"the import `{content.strip()}` is not followed"
            faults.append(Fault(file, line, WARNING, cause, "convert that file too"))
    if not found:
        faults.append(Fault(file, 1, WARNING, "no rules were found", "write them as a list"))
    return Instructions(file, found, _globs(header), faults)


def _globs(header: Document) -> list[str]:
    written = header.data.get("globs") or header.data.get("glob") or header.data.get("paths") or []
    entries = written if isinstance(written, list) else split_globs(str(written))
    globs = [glob for entry in entries if (glob := str(entry).strip().strip("'\""))]
    if header.data.get("alwaysApply") is True or _EVERYTHING & set(globs):
        return []
    return [glob if is_glob(glob) else f"**/{glob}" for glob in globs]


def draft(name: str, sources: list[Instructions], root: str) -> str:
    """A constitution with a law for each distinct rule, naming the line that it came from."""
    laws: dict[tuple[str, ...], dict[str, Any]] = {}
    numbers: Counter[str] = Counter()
    for source in sources:
        for statement in source.statements:
            if (key := (statement.text.casefold(), *source.globs)) not in laws:
                topic = _slug(statement.heading) or _slug(os.path.basename(source.file)) or "law"
                numbers[topic] += 1
                laws[key] = {"id": f"{topic}.{numbers[topic]}", **_law(statement, source, root)}
    return _PREFACE + _dump({"name": name, "version": "0.1.0", "laws": list(laws.values())})


def _law(statement: Statement, source: Instructions, root: str) -> dict[str, Any]:
    file = os.path.abspath(source.file)
    inside = file.removeprefix(os.path.join(root, ""))
    shown = os.path.basename(file) if inside == file else inside.replace(os.sep, "/")
    fields = {
        "rule": statement.text,
        "strength": "hard" if statement.is_emphatic else "soft",
        "applies_to": list(source.globs),
        "rationale": statement.rationale,
        "provenance": [f"{shown}:{statement.line}"],
    }
    return {key: value for key, value in fields.items() if value}


def _slug(heading: str) -> str:
    unnumbered = re.sub(r"^\W*([IVX]+|\d+(\.\d+)*)[.):] |\(.*", "", heading)
    return "-".join(re.findall(r"[^\W_]+", unnumbered.lower())[:3])


def _dump(data: dict[str, Any]) -> str:
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.width = 10_000
    stream = io.StringIO()
    yaml.dump(data, stream)
    return stream.getvalue()
