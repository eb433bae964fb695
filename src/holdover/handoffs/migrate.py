"""Converting other tools' handoffs to our YAML. The originals are only read."""

import os
from dataclasses import dataclass, field
from enum import StrEnum

from holdover.formats.errors import Fault, FormatError
from holdover.formats.files import read_text
from holdover.handoffs.discovery import HANDOFF, files_below, kind_of, standard_files
from holdover.handoffs.read import read_handoff
from holdover.handoffs.write import as_yaml, path_for, write_file
from holdover.journal.redaction import redact_all
from holdover.store.errors import HoldoverError
from holdover.store.workspace import Workspace


class Result(StrEnum):
    """What became of a file. A `CURRENT` one is ours already."""

    CONVERTED = "converted"
    EXISTS = "exists"
    CURRENT = "current"
    FAILED = "failed"


@dataclass
class Conversion:
    """One file and its result."""

    source: str
    result: Result
    target: str = ""
    faults: list[Fault] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        """As `handoff migrate --json` prints it."""
        about = {"source": self.source, "result": self.result, "target": self.target}
        return {**about, "faults": [fault.as_json() for fault in self.faults]}


def migrate(
    workspace: Workspace, paths: list[str], folder: str, *, dry_run: bool
) -> list[Conversion]:
    """Convert the named files and the handoffs in the named folders, or else all that are found."""
    folder = folder or os.path.join(workspace.project_folder, "handoffs")
    if missing := [path for path in paths if not os.path.exists(path)]:
        raise HoldoverError(f"{missing[0]} does not exist; name a handoff or a folder of them")
    sources = {} if paths else standard_files(workspace)
    for path in paths:
        sources |= dict.fromkeys(files_below(path) if os.path.isdir(path) else [path])
    conversions = [
        _convert(source, within, folder, dry_run, is_named=source in paths)
        for source, within in sources.items()
    ]
    return [conversion for conversion in conversions if conversion]


def _convert(
    source: str, within: str | None, folder: str, dry_run: bool, *, is_named: bool
) -> Conversion | None:
    try:
        text = read_text(source, within)
        if not is_named and kind_of(source, text) != HANDOFF:
            return None
        handoff, faults, is_ours = read_handoff(source, text)
    except FormatError as error:
        return Conversion(source, Result.FAILED, faults=[error.fault])
    if is_ours:
        return Conversion(source, Result.CURRENT, faults=faults) if is_named else None
    if any(" is not valid YAML (" in fault.cause for fault in faults):
        handoff.extra["unparsed_source"] = text  # a line that was skipped is in no field
    fields = redact_all(handoff.fields())
    target = path_for(fields, folder)
    if os.path.exists(target):  # it may have been edited since
        return Conversion(source, Result.EXISTS, target, faults)
    if not dry_run:
        write_file(target, as_yaml(fields), within=folder)
    return Conversion(source, Result.CONVERTED, target, faults)
