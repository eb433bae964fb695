"""Writing a handoff as a YAML file."""

from __future__ import annotations

import io
import os
import re
from typing import TYPE_CHECKING, Any

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from holdover.continuity.handoffs.schema import Handoff
from holdover.formats.files import is_inside
from holdover.store.errors import HoldoverError
from holdover.store.files import names_in, remove, write_atomically
from holdover.store.ids import short

if TYPE_CHECKING:
    from holdover.store.workspace import Workspace


def as_yaml(fields: dict[str, Any]) -> str:
    """A handoff's fields as YAML, in the schema's order."""
    yaml = YAML()
    yaml.width = 1 << 30
    yaml.indent(sequence=4, offset=2)
    ordered = {name: fields[name] for name in Handoff.model_fields if name in fields}
    yaml.dump(_styled(ordered), stream := io.StringIO())
    return stream.getvalue()


def file_name(fields: dict[str, Any]) -> str:
    """A name that sorts by date, says the topic, and ends with the handoff's short id."""
    words = re.findall(r"[^\W_]+", (fields.get("topic") or fields["task_summary"]).lower())
    day = re.sub(r"[^\d-]", "", fields.get("timestamp", "")[:10])
    return "_".join(filter(None, [day, "-".join(words[:6])[:50], _ending(fields["id"])]))


def write_handoff(fields: dict[str, Any], folder: str) -> str:
    """Write the file, in place of an earlier one for the same handoff, and return its path."""
    path = existing_file(folder, fields["id"]) or os.path.join(folder, file_name(fields))
    write_file(path, as_yaml(fields), within=folder)
    return path


def write_file(path: str, text: str, *, within: str) -> None:
    """Write a file that others may read, unless a link would lead it out of a folder."""
    if not is_inside(path, within):
        raise HoldoverError(f"{path} links out of {within}; remove the link")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    write_atomically(path, text, 0o644)


def existing_file(folder: str, handoff_id: str) -> str:
    """The file in a folder that Holdover wrote for a handoff, or ''."""
    names = (name for name in names_in(folder) if name.endswith(_ending(handoff_id)))
    return next((os.path.join(folder, name) for name in names), "")


def remove_own_file(workspace: Workspace, handoff_id: str) -> None:
    """Delete the copy that `migrate` put into the home. A repository's files are left alone."""
    if path := existing_file(os.path.join(workspace.project_folder, "handoffs"), handoff_id):
        remove(path)


def _ending(handoff_id: str) -> str:
    return f"{short(handoff_id)}.yaml"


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
