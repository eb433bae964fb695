"""Promotions and candidates for `show`."""

from holdover.promotion.candidates import entry_id
from holdover.promotion.existing_rules import ExistingRules
from holdover.promotion.finder import CandidateFinder
from holdover.promotion.table import load_decisions
from holdover.store.ids import prefix_range, short
from holdover.store.workspace import Workspace


def entries(workspace: Workspace, prefix: str) -> list[dict[str, object]]:
    """What has an id that starts with the prefix, each with its evidence."""
    start, _ = bounds = prefix_range(prefix)
    for decision in load_decisions(workspace, start)[:1]:
        candidate = CandidateFinder(workspace).decided(set(decision.sightings))
        about = {name: getattr(decision, name) for name in ("id", "by", "at", "state", "path")}
        sources = [f"[{short(source)}]" for source in decision.sources]
        written = ExistingRules(workspace).wording(entry_id(decision.id))
        text = written or decision.wording or (candidate.text if candidate else "")
        return [about | {"kind": "promotion", "text": text, "sources": " ".join(sources)}]
    # Finding candidates is slow beside a look-up, and most ids are of something stored.
    stored = "SELECT 1 FROM {} WHERE id BETWEEN ? AND ?"
    tables = ("events", "documents", "memories")
    if any(workspace.db.execute(stored.format(table), bounds).fetchone() for table in tables):
        return []
    if workspace.db.execute(
        "SELECT 1 FROM threads WHERE instr(session, ?) = 1", (prefix,)
    ).fetchone():
        return []
    return [
        {
            "id": candidate.id,
            "kind": "candidate",
            "by": "holdover",
            "at": candidate.evidence[-1].at,
            "text": candidate.text,
            "score": candidate.score,
            "sources": " ".join(f"[{short(s.source)}]" for s in candidate.evidence),
        }
        for candidate in CandidateFinder(workspace).with_id(start)
    ]
