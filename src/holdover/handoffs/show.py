"""Handoffs in `show` and `status`."""

from holdover.handoffs.model import with_prefix
from holdover.handoffs.write import as_yaml
from holdover.store.workspace import Workspace


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The handoffs whose ids start with the prefix."""
    return [
        {"id": h.id, "kind": "handoff", "by": h.author, "at": h.at, "text": as_yaml(h.fields)}
        for h in with_prefix(workspace.db, prefix)
    ]


def status(workspace: Workspace) -> dict[str, object]:
    """How many handoffs and files there are."""
    query = "SELECT (SELECT count(*) FROM handoffs), (SELECT count(*) FROM artifacts)"
    return dict(zip(("handoffs", "artifacts"), workspace.db.execute(query).fetchone(), strict=True))
