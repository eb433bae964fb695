"""Looking up a promotion's evidence, and telling when the evidence has changed."""

from holdover.constitution.load import in_force
from holdover.memory.edit import earlier_versions
from holdover.memory.table import select
from holdover.promotion.table import PROMOTED, load_decisions
from holdover.store.ids import short
from holdover.store.workspace import Workspace

_EVIDENCE = (
    "SELECT (SELECT max(seq) FROM events), (SELECT max(seq) FROM memory_versions),"
    " (SELECT count(*) FROM withheld), (SELECT max(at) FROM promotions)"
)


def evidence_text(workspace: Workspace, sources: list[str]) -> str:
    """The words of the first of a decision's sources that still has any."""
    queries = (
        "SELECT content FROM memories WHERE id = ? AND content != ''",
        "SELECT text FROM events WHERE id = ? AND state = 'live'",
    )
    rows = (
        row
        for query in queries
        for source in sources
        for db in workspace.databases()
        for row in db.execute(query, (source,)).fetchall()
    )
    return str(next(rows, [""])[0])


def still_promoted(workspace: Workspace, source: str) -> list[str]:
    """A line for each promotion of a memory or message, which no change to that will touch."""
    memories = select(workspace, "id = ?", source)
    names = {source, *(one.id for last in memories for one in earlier_versions(workspace, last))}
    return [
        f"The {one.kind} that was made from it stays as it is; "
        f"`holdover promote undo {short(one.id)}` removes it."
        for one in load_decisions(workspace)
        if one.state == PROMOTED and names.intersection(one.sources)
    ]


def evidence_version(workspace: Workspace) -> object:
    """A value that changes whenever the candidates may."""
    stored = [tuple(db.execute(_EVIDENCE).fetchone()) for db in workspace.databases()]
    return stored, [source.compiled.digest for source in in_force(workspace)]
