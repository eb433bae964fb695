"""The MCP reference memory server's knowledge graph: an entity or a relation on each line."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from holdover.handoffs.read import as_lines
from holdover.hosts.transcript_files import parse_record
from holdover.transfer.lines import numbered_lines
from holdover.transfer.model import Find, Skipped, Statement
from holdover.transfer.sources.sqlite import Fields

NAME = "mcp-memory"


def is_record(record: dict[str, Any]) -> bool:
    """Whether a line's object is one of the graph's."""
    kind = Fields(record).text("type").lower()
    return (kind == "entity" and "name" in record) or (kind == "relation" and "from" in record)


def read(path: Path) -> Iterator[Find]:
    """A statement for each observation and relation. The file keeps no dates."""
    modified = path.stat().st_mtime
    for number, line in numbered_lines(path):
        record = Fields(parse_record(line.encode()) or {})
        yield from _finds(f"{path.name}:{number}", record, modified)


def _finds(where: str, record: Fields, modified: float) -> Iterator[Find]:
    relation = [record.text(name) for name in ("from", "relationType", "to")]
    if record.text("type").lower() == "entity" and (name := record.text("name")):
        kind = record.text("entityType")
        subject = f"{name} ({kind})" if kind else name
        for observation in as_lines(record.get("observations")):
            yield Statement(where, f"{subject}: {observation}", tags=[name], modified=modified)
        if not as_lines(record.get("observations")):
            yield Statement(where, subject, tags=[name], modified=modified)
    elif record.text("type").lower() == "relation" and all(relation):
        relation[1] = relation[1].replace("_", " ")
        yield Statement(where, " ".join(relation), tags=relation[::2], modified=modified)
    else:
        yield Skipped(where, "the line is no whole entity or relation")
