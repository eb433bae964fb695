"""Writing a handoff as a YAML file or a Markdown ledger."""

import io
import os
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from holdover.formats.files import is_inside
from holdover.handoffs.schema import Handoff
from holdover.store.errors import HoldoverError
from holdover.store.files import names_in, remove, write_atomically
from holdover.store.ids import short
from holdover.store.workspace import Workspace


def as_yaml(fields: dict[str, Any]) -> str:
    """A handoff's fields as YAML, in the schema's order."""
    yaml = YAML()
    yaml.width = 1 << 30
    yaml.indent(sequence=4, offset=2)
    ordered = {name: fields[name] for name in Handoff.model_fields if name in fields}
    yaml.dump(_styled(ordered), stream := io.StringIO())
    # Only double-quoted text holds invisible characters, which readers take for spaces.
    return "".join(
        letter if letter.isprintable() or letter in "\n\t" else f"\\U{ord(letter):08x}"
        for letter in stream.getvalue()
    )


def as_ledger(fields: dict[str, Any]) -> str:
    """The Markdown of a ledger, in which the first of the next steps is the current one."""

    def bullets(name: str, prefix: str = "- ", start: int = 0) -> list[str]:
        return [prefix + _one_line(entry) for entry in fields.get(name, [])[start:]]

    now = bullets("next_steps", "- Now: [->] ")[:1]
    state = ["- Done:", *bullets("done", "  - [x] "), *now]
    state += ["- Next:", *bullets("next_steps", "  - [ ] ", 1)]
    place = [f"- {key.title()}: `{fields[key]}`" for key in ("branch", "commit") if key in fields]
    sections = {
        "Goal": ["- " + _one_line(fields["task_summary"])],
        "Constraints": bullets("instructions"),
        "Key Decisions": bullets("key_decisions"),
        "State": state,
        "Blockers": bullets("blockers"),
        "Open Questions": bullets("open_questions", "- UNCONFIRMED: "),
        "Working Set": [*place, *bullets("files")],
        "Notes": [fields["notes"]] if fields.get("notes") else [],
    }
    title = _one_line(fields.get("topic") or fields["task_summary"])
    blocks = [f"# Session: {title}\nUpdated: {fields['timestamp']}"]
    blocks += ["\n".join([f"## {name}", *lines]) for name, lines in sections.items() if lines]
    return "\n\n".join(blocks) + "\n"


def path_for(fields: dict[str, Any], folder: str, *, is_ledger: bool = False) -> str:
    """A handoff's file in a folder: the one it has, or one named by date, topic and id."""
    ending = short(fields["id"]) + (".md" if is_ledger else ".yaml")
    words = re.findall(r"[^\W_]+", (fields.get("topic") or fields["task_summary"]).lower())
    day = re.sub(r"[^\d-]", "", fields.get("timestamp", "")[:10])
    name = "-".join(filter(None, ["CONTINUITY" if is_ledger else day, "-".join(words[:6])[:50]]))
    existing = (known for known in names_in(folder) if known.endswith(ending))
    return os.path.join(folder, next(existing, f"{name}_{ending}"))


def write_file(path: str, text: str, *, within: str) -> None:
    """Write a file that others may read, unless a link would lead it out of a folder."""
    if not is_inside(path, within):
        raise HoldoverError(f"{path} links out of {within}; remove the link")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_atomically(path, text, 0o644)


def remove_own_file(workspace: Workspace, handoff_id: str) -> None:
    """Delete a handoff's copies in the home. A repository's files are left alone."""
    for kind in ("handoffs", "ledgers"):
        folder = os.path.join(workspace.project_folder, kind)
        for name in names_in(folder):
            if os.path.splitext(name)[0].endswith(f"_{short(handoff_id)}"):
                remove(os.path.join(folder, name))


def _styled(value: Any) -> Any:
    if isinstance(value, dict):
        return {_quoted(key): _styled(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [_styled(entry) for entry in value]
    if isinstance(value, str) and "\n" in value and _fits_a_block(value):
        return LiteralScalarString(value)
    return _quoted(value) if isinstance(value, str) else value


def _fits_a_block(text: str) -> bool:
    visible = text.replace("\n", "").replace("\t", "").isprintable()
    return visible and not text[0].isspace() and not text.rstrip("\n")[-1].isspace()


def _quoted(text: str) -> str:
    """Older YAML readers, which teammates' tools use, take these for booleans and numbers."""
    misread = re.fullmatch(r"(?i)y|n|yes|no|on|off|<<|=|[\d_:.+-]+", text)
    return DoubleQuotedScalarString(text) if misread or not text.isprintable() else text


def _one_line(text: str) -> str:
    return " ".join(text.split())
