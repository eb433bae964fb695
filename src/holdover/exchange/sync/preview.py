"""What a sync would send, for the user to agree to."""

from __future__ import annotations

from collections import Counter

from holdover.exchange.sync.rounds import Round
from holdover.exchange.sync.sharing import words_in
from holdover.exchange.sync.wire import Change
from holdover.store.ids import short

_MOST_SHOWN = 50
_MANY_PURGES = 10
_HEADINGS = {
    "team": "To the team",
    "personal": "To your own machines alone",
    "withdrawn": "To be withdrawn from the team",
    "purged": "To be erased on the server",
}
_PURGES = """
    SELECT count(*) FROM memory_versions JOIN sync_links ON sync_links.id = memory
    WHERE memory_versions.seq > (SELECT value FROM sync_state WHERE name = 'seq')
    AND change = 'purged' AND owner != '' AND version != memory_versions.id"""


def records_to_send(round: Round) -> list[dict[str, str]]:
    """Each record's id, kind and text, and where it goes `to`."""
    found = {change.link.id: _entry(change, round.access.personal) for change in round.pending()}
    return list(found.values())


def describe(records: list[dict[str, str]], *, whole: bool) -> str:
    """The records under headings: all of them, or the first few of each."""
    counts, lines = Counter(record["to"] for record in records), []
    for to, heading in _HEADINGS.items():
        shown = [record for record in records if record["to"] == to]
        shown = shown if whole else shown[:_MOST_SHOWN]
        lines += [f"{heading} ({counts[to]:,}):"] * bool(shown)
        lines += [f"  [{short(one['id'])}] {one['kind']}: {one['text']}" for one in shown]
        if left := counts[to] - len(shown):
            lines.append(f"  …and {left:,} more, which --dry-run lists")
    return "\n".join(lines) or "There is nothing to send."


def erases_much(round: Round) -> bool:
    """Whether an administrator who cleared their own home is about to clear the team's store."""
    if not round.access.is_administrator:
        return False
    return bool(round.workspace.db.execute(_PURGES).fetchone()[0] > _MANY_PURGES)


def _entry(change: Change, personal: bool) -> dict[str, str]:
    unshared = "personal" if personal else "withdrawn"
    to = "purged" if change.purged else "team" if change.link.shared else unshared
    wordings = [words_in(one["body"]) for one in change.versions if one["shared"] == (to == "team")]
    text = "; earlier: ".join(dict.fromkeys(reversed(wordings)))
    return {"id": change.link.id, "kind": change.kind, "to": to, "text": text}
