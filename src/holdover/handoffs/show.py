"""Handoffs in `show` and `status`."""

from holdover.handoffs.discovery import LEDGER, NOTE, PLAN
from holdover.handoffs.model import with_prefix
from holdover.handoffs.write import as_yaml
from holdover.search.documents import find_documents
from holdover.store.workspace import Workspace


def show(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """The handoffs, ledgers, plans and notes whose ids start with the prefix."""
    handoffs: list[dict[str, object]] = [
        {"id": h.id, "kind": "handoff", "by": h.author, "at": h.at, "text": as_yaml(h.fields)}
        for h in with_prefix(workspace.db, prefix)
    ]
    return handoffs + [
        {"id": part.id, "kind": part.kind, "at": part.at, "text": part.text, "files": part.files}
        for part in find_documents(workspace.db, prefix)
        if part.kind in (LEDGER, PLAN, NOTE)
    ]


def status(workspace: Workspace) -> dict[str, object]:
    """How many handoffs and files there are."""
    query = "SELECT (SELECT count(*) FROM handoffs), (SELECT count(*) FROM artifacts)"
    return dict(zip(("handoffs", "artifacts"), workspace.db.execute(query).fetchone(), strict=True))
